package syncrepo

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"

	"github.com/sluice/sluice/internal/workspace"
)

// Initialized says what Init did.
type Initialized struct {
	// NewRepository is false if the store was a git repository already.
	NewRepository bool `json:"new_repository"`
	// Created and Kept are the scaffold's files that were written, and that were there.
	Created []string `json:"created"`
	Kept    []string `json:"kept"`
	// Differing are the kept files that are not what Init would have written.
	Differing []string `json:"differing"`
	// IgnoresLogs is false if a kept .gitignore lets raw logs through.
	IgnoresLogs bool `json:"ignores_logs"`
	HasRemote   bool `json:"has_remote"`
	// Log is where the weekly job is to write its errors: in git's folder, which is never shared.
	Log string `json:"log"`
}

// RequireGit reports a machine that has no git.
func RequireGit() error {
	if _, err := exec.LookPath("git"); err != nil {
		return errors.New("git is not installed, or not on PATH")
	}
	return nil
}

// Init makes the store a git repository and adds the files that it lacks. It
// overwrites nothing and commits nothing.
func Init(ctx context.Context, ws *workspace.Workspace, src WorkflowSource) (done Initialized, err error) {
	err = ws.Update(ctx, func(tx *workspace.Tx) error {
		done, err = editor{ws: ws, tx: tx}.init(ctx, src)
		return err
	})
	return done, err
}

func (e editor) init(ctx context.Context, src WorkflowSource) (Initialized, error) {
	g := git{dir: e.ws.Store.Dir}
	done := Initialized{NewRepository: !g.isRoot(), Created: []string{}, Kept: []string{}, Differing: []string{}}
	files, err := scaffold(src)
	if err != nil {
		return done, err
	}
	if done.NewRepository {
		if g.query(ctx, "config", "init.defaultBranch") == "" {
			g = g.withConfig("init.defaultBranch=main")
		}
		if err := g.do(ctx, "init", "--quiet"); err != nil {
			return done, err
		}
	}
	for _, f := range files {
		if !exists(e.ws.Store.Path(f.Name)) {
			if err := e.tx.Put(f); err != nil {
				return done, err
			}
			done.Created = append(done.Created, f.Name)
			continue
		}
		done.Kept = append(done.Kept, f.Name)
		if kept, _ := readFile(e.ws.Store, f.Name); asText(decodeBOM(kept.data)) != asText(string(f.Data)) {
			done.Differing = append(done.Differing, f.Name)
		}
	}
	done.IgnoresLogs = g.do(ctx, "check-ignore", "--quiet", "--no-index", "logs/events.jsonl") == nil
	done.HasRemote = g.query(ctx, "remote") != ""
	gitDir, err := g.run(ctx, "rev-parse", "--absolute-git-dir")
	done.Log = filepath.Join(gitDir, "sluice-weekly.log")
	return done, err
}
