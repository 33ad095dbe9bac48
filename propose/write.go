package propose

import (
	"context"
	"sync/atomic"

	"github.com/sluice/sluice/internal/store"
)

// writers is how many files are written at once. They mostly wait for the disk.
const writers = 16

// write carries out the jobs, and reports whether any file was written. A
// session's observations go first, so a run that dies before its candidate is
// simply repeated.
func (b *batch) write(ctx context.Context, w *store.Writer, jobs []job, report *Report) (bool, error) {
	var wrote atomic.Bool
	put := func(file store.File) error {
		err := w.Put(file)
		wrote.CompareAndSwap(false, err == nil)
		return err
	}
	_, err := inParallel(ctx, writers, jobs, func(j job) (done struct{}, err error) {
		for _, file := range j.signals {
			if err := put(file); err != nil {
				return done, err
			}
		}
		for _, c := range j.candidates {
			file, err := c.Encode()
			if err != nil {
				return done, err
			}
			if err := put(file); err != nil {
				return done, err
			}
			entry := &report.Candidates[c.entry]
			entry.Status, entry.Artifact = Created, b.store.Path(file.Name)
		}
		return done, nil
	})
	for _, c := range report.Candidates {
		if c.Status == Created {
			report.Written = append(report.Written, c.Artifact)
		}
	}
	return wrote.Load(), err
}
