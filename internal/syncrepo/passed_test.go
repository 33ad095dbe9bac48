package syncrepo

import (
	"os"
	"reflect"
	"testing"

	"github.com/sluice/sluice/internal/store"
)

func TestSyncScansOnlyWhatChangedSinceItPassed(t *testing.T) {
	m, _, _ := newPair(t, func(m machine) { m.mine("s", "Use pnpm.") })
	passed := m.git("rev-parse", "HEAD")
	if record := m.read(".git/" + passedFile); record[:len(passed)] != passed {
		t.Fatalf("the record is %q", record)
	}
	m.write("README.md", "edited")
	m.write("new.md", "")
	if names, _, err := committable(t.Context(), m.Store, passed); err != nil || !reflect.DeepEqual(names, []string{"README.md", "new.md"}) {
		t.Errorf("got %q, %v", names, err)
	}
}

func TestSyncFindsTheSameWithoutItsCache(t *testing.T) {
	for why, change := range map[string]func(machine, stored){
		"an edit": func(m machine, files stored) { m.edit(files.candidate, "ACME", "acme") },
		"an edit committed by hand": func(m machine, files stored) {
			m.edit(files.candidate, "ACME", "acme")
			m.commit("By hand")
		},
		"a new secret rule": func(m machine, _ stored) {
			m.write(store.SecretRulesFile, "[[rules]]\nid = 'acme'\nregex = 'ACME-[0-9]{8}'\n")
		},
	} {
		t.Run(why, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, newRemote(t))
			files := m.mine("s", "Use ACME-20260713.")
			m.sync(Synced)
			change(m, files)
			const cache = ".git/" + passedFile
			cached := m.sync(Stopped)
			m.edit(cache, m.read(cache)[:40], m.git("rev-parse", "HEAD")+" ")
			damaged := m.sync(Stopped)
			m.must(os.Remove(m.Path(cache)))
			if deleted := m.sync(Stopped); !reflect.DeepEqual(cached, deleted) || !reflect.DeepEqual(damaged, deleted) {
				t.Errorf("cached %+v\ndamaged %+v\ndeleted %+v", cached, damaged, deleted)
			}
		})
	}
}
