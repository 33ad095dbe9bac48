//go:build !linux && !darwin

package disk

import (
	"io/fs"
	"time"
)

// ChangeTime is when a file last changed.
func ChangeTime(info fs.FileInfo) time.Time { return info.ModTime() }
