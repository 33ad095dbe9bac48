package contextkit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	lockName    = ".lock"
	ownerName   = "owner.json"
	lockTimeout = 5 * time.Second
	lockRetry   = 20 * time.Millisecond
	// abandonedAfter is the age at which a lock is taken from an owner who cannot be asked.
	abandonedAfter = 5 * time.Minute
)

type lockOwner struct {
	AcquiredAt string `json:"acquired_at"`
	PID        int    `json:"pid"`
	Token      string `json:"token"`
}

// lock takes a lock as context-kit does, by creating the folder dir, so that the
// two programs exclude each other.
func (h Home) lock(ctx context.Context, dir string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	for err = os.Mkdir(dir, 0o700); errors.Is(err, fs.ErrExist); err = os.Mkdir(dir, 0o700) {
		removeIfAbandoned(dir)
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("%s is busy: another process holds its %s", filepath.Dir(dir), lockName)
		case <-time.After(lockRetry):
		}
	}
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = os.RemoveAll(dir) } // if it stays, the next process finds it abandoned
	if err = makeLocal(dir); err == nil {
		err = writeJSON(filepath.Join(dir, ownerName), lockOwner{h.timestamp(), os.Getpid(), randomID()})
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// removeIfAbandoned removes a lock whose owner is gone. One process at a time
// does so, or the second could remove the lock that the first has since taken.
func removeIfAbandoned(dir string) {
	guard := newGuard(filepath.Dir(dir))
	if held, _ := guard.TryLock(); !held {
		return
	}
	defer func() { _ = guard.Unlock() }()
	info, err := os.Stat(dir)
	if err != nil {
		return
	}
	abandoned := time.Since(info.ModTime()) > abandonedAfter
	if owner, err := readJSON[lockOwner](filepath.Join(dir, ownerName)); err == nil && owner.PID > 0 {
		// An owner that ended after it was read has released the lock, which may be another's by now.
		abandoned = !isRunning(owner.PID) && stillOwns(dir, owner)
	}
	if abandoned {
		_ = os.RemoveAll(dir) // the wait times out if this fails
	}
}

func stillOwns(dir string, owner lockOwner) bool {
	now, _ := readJSON[lockOwner](filepath.Join(dir, ownerName))
	return now == owner
}
