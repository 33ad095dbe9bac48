package store

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"
)

// firstPublication is a file as the first release wrote it. It must always open.
const firstPublication = `schema: sluice/publication-v1
kind: memory
path: ~/records
at: 2026-03-02T09:00:00Z
rules:
  - id: 3f2a9c1d4e5b
    file: one.md
    scope: acme/web
replaces:
  - 20260301T090000Z-0a1b2c3d4e5f
`

func TestPublicationKeepsItsFormat(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	w, err := s.Lock(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	want := Publication{
		Kind: "memory", Path: "~/records", At: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC),
		Rules: []PublishedRule{{"3f2a9c1d4e5b", "one.md", "acme/web"}}, Replaces: []string{"20260301T090000Z-0a1b2c3d4e5f"},
	}
	if err := w.Publish(want); err != nil {
		t.Fatal(err)
	}
	got, problems, err := PublicationKind.ReadAll(s)
	if err != nil || len(problems) > 0 || len(got) != 1 {
		t.Fatal(got, problems, err)
	}
	want.ID = got[0].ID
	name := PublicationsDir + "/" + want.ID + ".yaml"
	if data, _ := os.ReadFile(s.Path(name)); string(data) != firstPublication || !reflect.DeepEqual(got[0], want) {
		t.Errorf("read %+v from:\n%s", got[0], data)
	}
	for change, wantErr := range map[[2]string]error{{"one.md", "two.md"}: errAltered, {"-v1", "-v2"}: ErrNewer} {
		if _, err := parsePublication(name, []byte(strings.Replace(firstPublication, change[0], change[1], 1))); !errors.Is(err, wantErr) {
			t.Errorf("%v: got %v, want %v", change, err, wantErr)
		}
	}
	if w.Publish(Publication{Kind: "memory"}) == nil {
		t.Error("a publication with no path was written")
	}
}
