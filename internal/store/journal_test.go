package store

import (
	"os"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/rules"
)

// TestKilledTransactionNeverShows stops after each write of a transaction, as kill -9 would.
func TestKilledTransactionNeverShows(t *testing.T) {
	decide := func(id string) File {
		f, err := encodeDecision(rules.Decision{Action: rules.Reject, Observations: []string{id}, At: time.Unix(0, 0).UTC()})
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	earlier, first, second := decide("a"), decide("b"), decide("c")
	writes := []File{earlier, {journalFile, []byte(first.Name + "\n" + second.Name + "\n../outside\n")}, first, second}
	for n := 1; n <= len(writes); n++ {
		s := Store{Dir: t.TempDir()}
		lock := func() *Writer {
			w, err := s.Lock(t.Context(), nil)
			if err != nil {
				t.Fatal(err)
			}
			return w
		}
		w := lock()
		for _, f := range writes[:n] {
			if err := w.Put(f); err != nil {
				t.Fatal(err)
			}
		}
		w.Close()
		if files := s.List(LedgerKind.Folder).Files; len(files) != 1 || files[0].Name != earlier.Name {
			t.Errorf("after %d writes a reader sees %v", n, files)
		}
		lock().Close()
		ledger, _ := os.ReadDir(s.Path(LedgerDir))
		if top, _ := os.ReadDir(s.Dir); len(ledger) != 1 || len(top) != 1 {
			t.Errorf("after %d writes the next writer left %v in %v", n, ledger, top)
		}
	}
}
