package syncrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/disk"
	"github.com/sluice/sluice/internal/store"
)

const (
	// maxScanSize is far above any capture or store file, and near what git hosts accept.
	maxScanSize = 64 << 20
	// headSize is enough to tell what sort of file this is.
	headSize = 64 << 10
)

func head(data []byte) []byte { return data[:min(len(data), headSize)] }

// content is a file's bytes or, with err, as many of the first as were read.
type content struct {
	data []byte
	err  error
}

func readContent(r io.Reader, size int64) content {
	var c content
	if size > maxScanSize {
		size, c.err = headSize, fmt.Errorf("larger than the limit of %d MiB", maxScanSize>>20)
	}
	c.data = make([]byte, size)
	n, err := io.ReadFull(r, c.data)
	return content{c.data[:n], cmp.Or(err, c.err)}
}

// readFile returns what git would commit under a name. That is nothing for a
// file that is gone, and for a symbolic link it is the link's own text.
func readFile(s store.Store, name string) (c content, present bool) {
	info, err := os.Lstat(s.Path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return c, false
	case err != nil:
		c.err = err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(s.Path(name))
		c = content{[]byte(target), err}
	case info.IsDir():
		// A repository within the store, or a folder that the walk could not enter.
		_, c.err = os.ReadDir(s.Path(name))
	case info.Mode().IsRegular():
		var file *os.File
		if file, c.err = os.Open(s.Path(name)); c.err == nil {
			defer file.Close()
			c = readContent(file, info.Size())
		}
	}
	c.err = disk.Cause(c.err) // a name may hold a credential
	return c, true
}

// committable lists the files that a sync would commit, and
// what is staged already. Outside a repository, that is every file. Given a
// commit, it leaves out the files that have not changed since.
func committable(ctx context.Context, s store.Store, since string) (names []string, staged []change, err error) {
	g := git{dir: s.Dir}
	enclosed := func() bool {
		return g.query(ctx, "rev-parse", "--is-inside-work-tree") == "true" && g.do(ctx, "check-ignore", "--quiet", "--no-index", ".") != nil
	}
	if !g.isRoot() && !enclosed() {
		return walk(s), nil, ctx.Err()
	}
	list := []string{"ls-files", "-z", "--cached"}
	if since != "" {
		list = []string{"diff-index", "-z", "--name-only", since, "--"}
	}
	tracked, err := g.names(ctx, list...)
	if err == nil {
		names, err = g.names(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	}
	if err != nil {
		return nil, nil, err
	}
	own, err := g.untrackedOwn(ctx)
	if err != nil {
		return nil, nil, err
	}
	names = slices.Concat(names, tracked, own)
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, "/")
	}
	slices.Sort(names)
	staged, err = g.staged(ctx)
	return slices.Compact(names), staged, err
}

// walk lists every file of the store outside git's own folders, and every
// folder that it cannot enter.
func walk(s store.Store) []string {
	var names []string
	var enter func(prefix string)
	enter = func(prefix string) {
		entries, err := os.ReadDir(s.Path(prefix))
		if err != nil {
			names = append(names, cmp.Or(strings.TrimSuffix(prefix, "/"), "."))
		}
		for _, entry := range entries {
			switch {
			case entry.Name() == ".git", prefix+entry.Name() == contextkit.ProvidersFolder:
			case entry.IsDir():
				enter(prefix + entry.Name() + "/")
			default:
				names = append(names, prefix+entry.Name())
			}
		}
	}
	enter("")
	return names
}
