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

// write carries out the jobs, and reports whether any file was written.
func (b *batch) write(ctx context.Context, tx *workspace.Tx, jobs []*job, report *Report) (bool, error) {
	w := &jobWriter{tx: tx, store: b.ws.Store, report: report}
	_, err := inParallel(ctx, writers, jobs, func(j *job) (struct{}, error) { return struct{}{}, w.write(j) })
	for _, c := range report.Candidates {
		if c.Status == Created {
			report.Written = append(report.Written, c.Artifact)
		}
	}
	return w.wrote.Load(), err
}

type jobWriter struct {
	tx     *workspace.Tx
	store  store.Store
	report *Report
	wrote  atomic.Bool
}

// write names the job's files as it stores them. The candidates go last, so a
// run that dies before them is simply repeated.
func (w *jobWriter) write(j *job) (err error) {
	if f := j.withdrawal; f != nil {
		if f.Name, err = w.put(f.Encode()); err != nil {
			return err
		}
	}
	for _, f := range j.observations {
		if f.Name, err = w.put(f.Encode()); err != nil {
			return err
		}
		f.Observations = nil // so that they can be collected
	}
	for _, f := range j.overflow {
		if _, err = w.put(f.Encode()); err != nil {
			return err
		}
	}
	for _, c := range j.candidates {
		name, err := w.put(c.Encode())
		if err != nil {
			return err
		}
		entry := &w.report.Candidates[c.entry]
		entry.Status, entry.Artifact = Created, w.store.Path(name)
	}
	*j = job{}
	return nil
}

func (w *jobWriter) put(file store.File, err error) (name string, _ error) {
	if err == nil {
		err = w.tx.Put(file)
	}
	w.wrote.CompareAndSwap(false, err == nil)
	return file.Name, err
}
