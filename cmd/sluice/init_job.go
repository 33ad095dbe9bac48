package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/syncrepo"
	"github.com/sluice/sluice/internal/workspace"
)

// weeklyJob returns this machine's job, and the agents whose logs it mines.
func (a *app) weeklyJob(ws *workspace.Workspace, opts initOptions) (job syncrepo.Job, mined []*agent.Agent, err error) {
	job.Home = ws.Dir
	if job.Binary, err = installedBinary(); err != nil {
		return job, nil, err
	}
	// With another cache folder, a forget would miss the job's caches.
	variables, listed := []string{"XDG_CACHE_HOME"}, ws.Settings.Agents
	for _, row := range agent.All() {
		variables = append(variables, row.HomeVariable)
		switch {
		case slices.Contains(listed, row.Name), slices.Contains(listed, "all"):
			// Propose reads the setting itself, so the job follows a change to it.
			mined = append(mined, row)
		case len(listed) == 0 && slices.ContainsFunc(row.LogFolders(a.userHome(), a.getenv), hasEntries):
			mined, job.Agents = append(mined, row), append(job.Agents, row.Name)
		}
	}
	for _, name := range variables {
		if value := a.getenv(name); value != "" {
			if value, err = a.absolute(value); err != nil {
				return job, nil, err
			}
			job.Env = append(job.Env, name+"="+value)
		}
	}
	if err := addObserve(&job, opts); err != nil {
		return job, nil, err
	}
	for _, word := range slices.Concat([]string{job.Binary, job.Home}, job.Env, job.Observe) {
		switch {
		case oneLine(word) != word:
			return job, nil, errors.New("a scheduler cannot take a path with a control character")
		case a.safe(word) != word:
			return job, nil, errors.New("a folder's name or --observe holds a credential")
		}
	}
	return job, mined, nil
}

// addObserve has the job ask the model that --observe names, if any.
func addObserve(job *syncrepo.Job, opts initOptions) error {
	row, isAgent := agent.Lookup(opts.observe)
	switch {
	case opts.observe == "" && opts.model != "":
		return errors.New("--model needs --observe")
	case opts.observe == "":
		return nil
	case strings.Contains(opts.observe+opts.model, `"`):
		return errors.New("a scheduler cannot take a double quote in --observe or --model")
	case isAgent:
		if _, err := exec.LookPath(row.Name); err != nil {
			return fmt.Errorf("--observe: %s is not on PATH", row.Name)
		}
		// Task Scheduler has the user's PATH. The others lack the agent, and what it runs on.
		if runtime.GOOS != "windows" {
			job.Env = append(job.Env, "PATH="+pathFor(row.Name, "node", "git"))
		}
	case !strings.HasPrefix(opts.observe, "http://") && !strings.HasPrefix(opts.observe, "https://"):
		return withHint(errors.New("--observe names neither an agent nor a URL"), "use "+strings.Join(agent.Names(), ", ")+" or a URL")
	case strings.Contains(opts.observe, "@"):
		return errors.New("the URL of --observe holds a user or a password")
	}
	job.Observe = []string{"--with", opts.observe}
	if opts.model != "" {
		job.Observe = append(job.Observe, "--model", opts.model)
	}
	return nil
}

// pathFor returns a PATH that has those programs. The user's own may be too long for a crontab line.
func pathFor(programs ...string) string {
	var dirs []string
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil && !slices.Contains(dirs, filepath.Dir(path)) {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	return strings.Join(append(dirs, "/usr/bin", "/bin"), ":")
}

// installedBinary prefers the path on PATH, which may be a link that outlives an upgrade.
func installedBinary() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	if onPath, err := exec.LookPath("sluice"); err == nil {
		running, _ := os.Stat(binary)
		if found, err := os.Stat(onPath); err == nil && os.SameFile(running, found) {
			return onPath, nil
		}
	}
	return binary, nil
}
