package propose

import (
	"context"
	"sync/atomic"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// writers is how many files are written at once. They mostly wait for the disk.
const writers = 16

// job is what one session adds to the store.
type job struct {
	withdrawal   *store.Withdrawal
	observations []*store.ObservationFile
	overflow     []store.Overflow
	candidates   []plannedCandidate
}

func (j *job) empty() bool {
	return j.withdrawal == nil && len(j.observations)+len(j.overflow)+len(j.candidates) == 0
}

// supplements returns the files other than candidates.
func (j *job) supplements() (files []encoder) {
	if j.withdrawal != nil {
		files = append(files, j.withdrawal)
	}
	for _, file := range j.observations {
		files = append(files, file)
	}
	for _, file := range j.overflow {
		files = append(files, file)
	}
	return files
}

type plannedCandidate struct {
	store.Candidate
	// entry is its index in the report.
	entry int
}

// filesOf returns what the jobs would write.
func filesOf(jobs []*job) (files workspace.Files) {
	for _, j := range jobs {
		if j.withdrawal != nil {
			files.Withdrawals = append(files.Withdrawals, *j.withdrawal)
		}
		files.Overflow = append(files.Overflow, j.overflow...)
		for _, f := range j.observations {
			files.Observations = append(files.Observations, *f)
		}
		for _, c := range j.candidates {
			files.Candidates = append(files.Candidates, c.Candidate)
		}
	}
	return files
}

type encoder interface{ Encode() (store.File, error) }

// write carries out the jobs, and reports whether any file was written. A
// session's candidates go last, so a run that dies before them is simply repeated.
func (b *batch) write(ctx context.Context, tx *workspace.Tx, jobs []*job, report *Report) (bool, error) {
	var wrote atomic.Bool
	put := func(value encoder) (string, error) {
		file, err := value.Encode()
		if err == nil {
			err = tx.Put(file)
		}
		wrote.CompareAndSwap(false, err == nil)
		return b.ws.Store.Path(file.Name), err
	}
	_, err := inParallel(ctx, writers, jobs, func(j *job) (done struct{}, err error) {
		for _, file := range j.supplements() {
			if _, err := put(file); err != nil {
				return done, err
			}
		}
		for _, c := range j.candidates {
			path, err := put(c)
			if err != nil {
				return done, err
			}
			entry := &report.Candidates[c.entry]
			entry.Status, entry.Artifact = Created, path
		}
		*j = job{} // so that its text can be collected
		return done, nil
	})
	for _, c := range report.Candidates {
		if c.Status == Created {
			report.Written = append(report.Written, c.Artifact)
		}
	}
	return wrote.Load(), err
}
