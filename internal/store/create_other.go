//go:build !linux

package store

import (
	"errors"
	"os"
)

func createUnnamed(*os.Root, File) error { return errors.ErrUnsupported }
