package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/propose"
)

// printNext names the command that follows this one.
func (a *app) printNext(ctx context.Context, r *propose.Report, opts proposeOptions) {
	hasNew := slices.ContainsFunc(r.Candidates, func(c propose.Candidate) bool { return c.Status == propose.New })
	opts.Redact = opts.Redact || len(r.Blocked) > 0
	next := ""
	switch {
	case opts.Repo == "" && a.wouldTakeSome(ctx, ".", r.Unanchored):
		// Turns with no anchors have not been scanned, so one may yet be blocked.
		opts.Repo, opts.Redact = ".", true
		next = a.command(opts.writingArgs()...)
	case hasNew || len(r.Blocked) > 0 || len(r.Remasked) > 0 && r.Status == propose.DryRun:
		next = a.command(opts.writingArgs()...)
	case slices.ContainsFunc(r.Rules, isWaiting):
		next = a.command("review")
	case opts.Repo == "" && len(r.Candidates) == 0 && len(r.Unanchored) > 0:
		opts.Repo, opts.Redact = "DIR", true
		next = a.command(opts.writingArgs()...) + ", where DIR is a checkout of the project"
	default:
		return
	}
	a.printf("\nNext: %s\n", a.safe(next))
}

// wouldTakeSome reports whether one of the folders could be a clone of the checkout in dir.
func (a *app) wouldTakeSome(ctx context.Context, dir string, folders []propose.Unanchored) bool {
	dir, err := a.absolute(dir)
	var resolver anchor.Resolver
	return err == nil && slices.ContainsFunc(folders, func(u propose.Unanchored) bool {
		return u.Folder != "" && resolver.Match(ctx, dir, anchor.Facts{Dir: u.Folder}) == anchor.Possible
	})
}

// maxEchoedPaths is how many paths a suggested command repeats.
const maxEchoedPaths = 8

// writingArgs returns the arguments that write what this run looked at.
func (opts proposeOptions) writingArgs() []string {
	var paths []string
	for _, path := range opts.Paths {
		// A capture's name can hold the start of a secret.
		if info, err := os.Stat(path); err == nil && !info.IsDir() && !strings.Contains(path, ".jsonl") {
			path = filepath.Dir(path)
		}
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		paths = append(paths, path)
	}
	if paths = slices.Compact(paths); len(paths) > maxEchoedPaths {
		paths = []string{"PATH..."}
	}
	args := append([]string{"propose"}, paths...)
	for _, flag := range [][2]string{
		{"--agent", strings.Join(opts.Agents, ",")}, {"--since", opts.since}, {"--until", opts.until},
		{"--project", opts.Project}, {"--repo", opts.Repo}, {"--branch", opts.Branch},
	} {
		if flag[1] != "" {
			args = append(args, flag[:]...)
		}
	}
	for _, mapping := range opts.mappings {
		args = append(args, "--map", mapping)
	}
	if args = append(args, "--write"); opts.Redact {
		args = append(args, "--redact")
	}
	return args
}
