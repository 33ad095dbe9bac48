package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/disk"
	"github.com/sluice/sluice/internal/recall"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
	"github.com/sluice/sluice/redact"
)

// app is what every verb shares: the process's surroundings and --home.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	now            func() time.Time

	// checked is stdout below any filter.
	checked checkedWriter

	home string
	// started is set once the command line has been understood.
	started bool
	secrets *redact.Scanner
	// ws is the store, once a verb has opened it.
	ws *workspace.Workspace
	gc *gcTuner
}

// userHome is the user's home folder, or "" if there is none.
func (a *app) userHome() string {
	home, _ := os.UserHomeDir()
	return home
}

// absolute resolves a path that the user gave. It expands a leading ~, which a
// shell leaves alone after "=" and cron leaves alone in a variable.
func (a *app) absolute(path string) (string, error) {
	return filepath.Abs(disk.ExpandHome(path, a.userHome()))
}

// store returns the store that --home, SLUICE_HOME or the XDG data folder names.
func (a *app) store() (store.Store, error) {
	dir := cmp.Or(a.home, a.getenv("SLUICE_HOME"))
	switch data := a.getenv("XDG_DATA_HOME"); {
	case dir != "":
	case filepath.IsAbs(data):
		dir = filepath.Join(data, "sluice")
	case a.userHome() != "":
		dir = filepath.Join(a.userHome(), ".local", "share", "sluice")
	default:
		return store.Store{}, withHint(errors.New("there is no home folder to keep the store in"), "pass --home DIR")
	}
	dir, err := a.absolute(dir)
	if err != nil {
		return store.Store{}, err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return store.Store{}, fmt.Errorf("the store %s is not a folder", dir)
	}
	return store.Store{Dir: dir}, nil
}

// workspace opens the store. It is closed when the verb returns. After a
// [workspace.SettingsError] the workspace is usable, but has no settings.
func (a *app) workspace() (*workspace.Workspace, error) {
	if a.ws != nil {
		return a.ws, nil
	}
	s, err := a.store()
	if err != nil {
		return nil, err
	}
	ws, err := workspace.Open(workspace.Options{
		Dir: s.Dir, CacheRoot: cacheRoot(), Build: build(), UserHome: a.userHome(), Now: a.now, Waiting: a.waiting,
		Warn: func(p store.Problem) { a.warnLeftOut(s, p) },
	})
	if ws != nil {
		a.secrets = ws.Scanner
	}
	if err == nil {
		a.ws = ws
	}
	return ws, err
}

// wholeWorkspace is workspace for a verb that is likely to load all of the store.
func (a *app) wholeWorkspace() (*workspace.Workspace, error) {
	ws, err := a.workspace()
	if err == nil {
		a.gc.expectStore(ws.CacheSize())
	}
	return ws, err
}

// snapshot opens and reads the store.
func (a *app) snapshot() (*workspace.Workspace, *workspace.Snapshot, error) {
	ws, err := a.workspace()
	if err != nil {
		return nil, nil, err
	}
	snapshot, err := ws.Read()
	return ws, snapshot, err
}

// closeWorkspace saves the caches after a verb that wrote.
func (a *app) closeWorkspace() {
	if a.ws == nil {
		return
	}
	if err := cmp.Or(a.ws.Close(), recall.RestoreVectors(a.ws)); err != nil {
		a.warnf("the cache was not saved: %v", err)
	}
}

// cacheRoot is the folder for sluice's caches, or "" if the user has none.
func cacheRoot() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "sluice")
}

func (a *app) waiting() { a.warnf("waiting for another sluice to finish with the store") }

// scanner returns a store's scanner, for a verb that needs nothing else of it.
func (a *app) scanner(s store.Store) (*redact.Scanner, error) {
	ws, err := workspace.Open(workspace.Options{Dir: s.Dir})
	if _, badSettings := errors.AsType[workspace.SettingsError](err); err != nil && !badSettings {
		return nil, err
	}
	a.secrets = ws.Scanner
	return ws.Scanner, nil
}

// person names who is deciding: git's user.name, else the account.
func (a *app) person(ctx context.Context, s store.Store) string {
	cmd := exec.CommandContext(ctx, "git", "config", "user.name")
	if _, err := os.Stat(s.Dir); err == nil {
		cmd.Dir = s.Dir
	}
	out, _ := cmd.Output() // unset, or no git
	name := strings.TrimSpace(string(out))
	if account, err := user.Current(); name == "" && err == nil {
		name = account.Username
	}
	return cmp.Or(a.safe(name), "unknown")
}

// command spells a sluice command for the user to run next, on this run's store.
func (a *app) command(args ...string) string {
	if a.home != "" {
		args = append(slices.Clip(args), "--home", a.home)
	}
	words := []string{"sluice"}
	for _, arg := range args {
		words = append(words, shellWord(arg))
	}
	return strings.Join(words, " ")
}
