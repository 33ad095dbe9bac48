package store

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// newLock uses a file outside the store, since Windows cannot lock a folder.
func newLock(dir string) *flock.Flock {
	return flock.New(filepath.Join(os.TempDir(), fileName("sluice", []byte(strings.ToLower(dir)), ".lock")))
}
