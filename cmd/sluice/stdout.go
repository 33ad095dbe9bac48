package main

import (
	"fmt"
	"io"

	"github.com/sluice/sluice/internal/disk"
)

// checkedWriter remembers its first error, so that no verb has to check each line that it prints.
type checkedWriter struct {
	out io.Writer
	err error
}

func (w *checkedWriter) Write(p []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.out.Write(p)
	}
	return n, w.err
}

// stdoutErr returns the first error of a write to stdout.
func (a *app) stdoutErr() error {
	if err := a.checked.err; err != nil {
		return fmt.Errorf("cannot write the output: %w", disk.Cause(err))
	}
	return nil
}
