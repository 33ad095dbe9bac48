//go:build !windows

package store

import (
	"os"

	"github.com/gofrs/flock"
)

// newLock locks the folder itself, which leaves git nothing to see.
func newLock(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }
