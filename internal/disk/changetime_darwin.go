package disk

import (
	"io/fs"
	"syscall"
	"time"
)

// ChangeTime is when a file last changed, which no program can set back.
func ChangeTime(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctimespec.Unix())
	}
	return info.ModTime()
}
