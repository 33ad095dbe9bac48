//go:build !windows

package contextkit

import (
	"errors"
	"os"
	"syscall"

	"github.com/gofrs/flock"
)

func isRunning(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

// newGuard locks the folder itself, which leaves no file behind.
func newGuard(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }
