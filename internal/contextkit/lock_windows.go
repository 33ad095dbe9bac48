package contextkit

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"golang.org/x/sys/windows"
)

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err == nil {
		_ = process.Release()
	}
	return !errors.Is(err, windows.ERROR_INVALID_PARAMETER)
}

// newGuard uses a file elsewhere, since Windows cannot lock a folder.
func newGuard(dir string) *flock.Flock {
	return flock.New(filepath.Join(os.TempDir(), "sluice-"+hashOf([]byte(dir))+".lock"))
}
