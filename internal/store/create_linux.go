package store

import (
	"errors"
	"os"
	"path"
	"strconv"

	"golang.org/x/sys/unix"
)

// createUnnamed writes a file that has no name until it is whole, so that not
// even kill -9 leaves a temporary file. Not every file system can.
func createUnnamed(root *os.Root, f File) error {
	dir, err := root.Open(path.Dir(f.Name))
	if err != nil {
		return err
	}
	defer dir.Close()
	fd, err := unix.Openat(int(dir.Fd()), ".", unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return errors.ErrUnsupported
	}
	file := os.NewFile(uintptr(fd), f.Name)
	defer file.Close()
	if err := writeDurably(file, f.Data); err != nil {
		return err
	}
	if unix.Linkat(unix.AT_FDCWD, "/proc/self/fd/"+strconv.Itoa(fd), int(dir.Fd()), path.Base(f.Name), unix.AT_SYMLINK_FOLLOW) != nil {
		return errors.ErrUnsupported
	}
	return nil
}
