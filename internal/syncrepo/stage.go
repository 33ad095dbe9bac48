package syncrepo

import (
	"context"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/store"
)

// isStoreFile reports whether a name is that of a file of one of the store's kinds.
func isStoreFile(name string) bool {
	_, own := store.Inspect(name, nil)
	return own
}

// untrackedOwn lists the untracked files that sluice writes or reads. The user's
// global ignore rules do not apply, since they were written for other repositories.
func (g git) untrackedOwn(ctx context.Context, options ...string) ([]string, error) {
	files := slices.Concat(store.SettingsNames, store.SecretRulesNames)
	for _, f := range scaffoldFiles {
		files = append(files, f.name)
	}
	names, err := g.withConfig("core.excludesFile=/dev/null").names(ctx,
		slices.Concat([]string{"ls-files", "-z", "--others", "--exclude-standard"}, options, []string{"--"}, store.Dirs(), files)...)
	return slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(files, name) && !isStoreFile(name) }), err
}

// ignoredDirs lists the store's folders in which the repository's own rules ignore a file.
func (g git) ignoredDirs(ctx context.Context) ([]string, error) {
	names, err := g.untrackedOwn(ctx, "--ignored")
	return slices.DeleteFunc(store.Dirs(), func(dir string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, dir+"/") })
	}), err
}

// stage adds the changes to tracked files and sluice's new files to the index and,
// with others set, the person's new files too.
func (s *syncer) stage(ctx context.Context, others bool) error {
	own, err := s.repo.untrackedOwn(ctx)
	if err == nil && len(own) > 0 {
		_, err = s.repo.runWithInput(ctx, strings.Join(own, "\x00"), "update-index", "--add", "-z", "--stdin")
	}
	if err != nil {
		return err
	}
	if !others {
		return s.repo.do(ctx, "add", "--update")
	}
	untracked, err := s.repo.names(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	args := []string{"add", "--all", "--"}
	for _, name := range untracked {
		// A queue file copies text that may yet be forgotten or masked.
		if isQueueFile(readHead(s.ws.Store.Path(name))) {
			args = append(args, ":(exclude,literal)"+name)
			s.result.LeftOut = append(s.result.LeftOut, s.checker.printable(name))
		}
	}
	return s.repo.do(ctx, args...)
}
