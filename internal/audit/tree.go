package audit

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/disk"
)

const (
	// gitTimeout bounds one git command, such as a search of a very long history.
	gitTimeout = 30 * time.Second
	// maxWalked bounds the listing of a folder that git does not list for us.
	maxWalked = 500_000
)

// tree is the files of a checkout, or of a plain folder. Names are relative to
// its root, with forward slashes.
type tree struct {
	// root is absolute, and dir is the name of the folder that was asked for.
	root, dir string
	// checkout is zero for a plain folder.
	checkout anchor.Checkout
	// opened keeps a symbolic link from leading a read out of the tree.
	opened *os.Root
	// files are sorted. Those that git ignores are left out.
	files []string
	index
	// deleted are the files that git tracks, but that are gone from the disk.
	deleted []string
	// opaque holds the submodules and nested checkouts, whose files are not listed.
	opaque map[string]bool
}

func openTree(ctx context.Context, dir string) (*tree, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, disk.Cause(err))
	}
	if info, err := os.Stat(resolved); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	t := &tree{root: resolved, dir: ".", index: index{}, opaque: map[string]bool{}}
	t.findCheckout(ctx)
	if t.opened, err = os.OpenRoot(t.root); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, disk.Cause(err))
	}
	if t.inGit() {
		err = t.listCheckout(ctx)
	} else {
		t.files, err = t.walk(".")
	}
	if err != nil {
		t.close()
		return nil, err
	}
	slices.Sort(t.files)
	t.files = slices.Compact(t.files)
	t.add(t.files)
	return t, nil
}

func (t *tree) close()      { _ = t.opened.Close() } // nothing was written
func (t *tree) fs() fs.FS   { return t.opened.FS() }
func (t *tree) inGit() bool { return t.checkout.Root != "" }

// abs returns the path of a name on this machine.
func (t *tree) abs(name string) string { return filepath.Join(t.root, filepath.FromSlash(name)) }

// findCheckout moves the root up to that of the folder's checkout. A folder that
// the checkout ignores is no part of it.
func (t *tree) findCheckout(ctx context.Context) {
	checkout, err := anchor.Open(ctx, t.root)
	if err != nil {
		return
	}
	dir, err := filepath.Rel(checkout.Root, t.root)
	if err != nil || !filepath.IsLocal(dir) {
		return
	}
	if dir != "." {
		if _, err := t.git(ctx, "", "check-ignore", "--quiet", "."); err == nil {
			return
		}
	}
	t.root, t.dir, t.checkout = checkout.Root, filepath.ToSlash(dir), checkout
}

// listCheckout lists what git tracks or would add, less what was deleted. A file
// that a sparse checkout leaves out still counts.
func (t *tree) listCheckout(ctx context.Context) error {
	out, err := t.git(ctx, "", "ls-files", "-z", "-t", "--stage", "--cached", "--deleted", "--others", "--exclude-standard")
	if err != nil {
		return fmt.Errorf("git could not list the files of %s: %w", t.root, err)
	}
	deleted := map[string]bool{}
	for record := range strings.FieldsFuncSeq(out, isNUL) {
		tag, name, _ := strings.Cut(record, " ")
		stage := ""
		if tag != "?" {
			stage, name, _ = strings.Cut(name, "\t")
		}
		name, nested := strings.CutSuffix(name, "/")
		switch {
		case nested || strings.HasPrefix(stage, "160000"):
			t.opaque[name] = true
		case tag == "R":
			deleted[name], t.deleted = true, append(t.deleted, name)
		}
		t.files = append(t.files, name)
	}
	t.files = slices.DeleteFunc(t.files, func(name string) bool { return deleted[name] })
	return nil
}

// walk lists the files under a folder, as far as it can be read.
func (t *tree) walk(dir string) (files []string, err error) {
	err = fs.WalkDir(t.fs(), dir, func(name string, entry fs.DirEntry, unreadable error) error {
		switch {
		case unreadable != nil:
			t.opaque[name] = os.IsPermission(unreadable)
		case entry.IsDir() && slices.Contains([]string{".git", "node_modules", ".venv"}, entry.Name()):
			return fs.SkipDir
		case len(files) == maxWalked:
			return fmt.Errorf("%s is no git checkout and holds over %d files; name a smaller folder", t.root, maxWalked)
		case !entry.IsDir():
			files = append(files, name)
		}
		return nil
	})
	return files, err
}

// read returns the text of a regular file of the tree, if it can be had.
func (t *tree) read(name string) (string, bool) {
	name, ok := t.realName(name)
	if !ok {
		return "", false
	}
	text, err := readText(t.abs(name))
	return text, err == nil
}

// has reports whether a name is listed or on the disk, or lies where that cannot be told.
func (t *tree) has(name string) bool {
	if !fs.ValidPath(name) || t.lists(name) {
		return true
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if t.opaque[folder] {
			return true
		}
	}
	_, err := os.Stat(t.abs(name))
	return err == nil || os.IsPermission(err)
}

// index lists files and their folders by last element.
type index map[string][]string

func (x index) add(files []string) {
	seen := map[string]bool{".": true}
	for _, file := range files {
		for name := file; !seen[name]; name = path.Dir(name) {
			seen[name] = true
			x[path.Base(name)] = append(x[path.Base(name)], name)
		}
	}
}

func (x index) lists(name string) bool { return slices.Contains(x[path.Base(name)], name) }

// endingIn returns the names whose last elements are those of tail.
func (x index) endingIn(tail string) []string {
	var names []string
	for _, name := range x[path.Base(tail)] {
		if name == tail || strings.HasSuffix(name, "/"+tail) {
			names = append(names, name)
		}
	}
	return names
}

// git runs a read-only command in the root.
func (t *tree) git(ctx context.Context, stdin string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false", "-c", "log.showSignature=false"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = t.root, strings.NewReader(stdin), time.Second
	cmd.Env = append(anchor.GitEnviron(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C")
	out, err := cmd.Output()
	return string(out), err
}

func isNUL(r rune) bool { return r == 0 }

// within reports whether name is folder or lies under it.
func within(name, folder string) bool {
	return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
}
