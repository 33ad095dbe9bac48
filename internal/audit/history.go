package audit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"strconv"
	"strings"
	"time"
)

// inside makes a folder of a name. A bare slash will not do: a blank line of a
// .gitignore with CRLF line ends matches every name that ends in one.
const inside = "/any-file"

// ignored returns those of the names that git ignores, as a file or as a folder.
func (t *tree) ignored(ctx context.Context, names []string) (map[string]bool, error) {
	var input strings.Builder
	for _, name := range names {
		// Git refuses the whole list for one name beyond a symbolic link.
		if !t.beyondLink(name) {
			input.WriteString("./" + name + "\x00./" + name + inside + "\x00")
		}
	}
	ignored := map[string]bool{}
	if !t.inGit() || input.Len() == 0 {
		return ignored, nil
	}
	out, err := t.git(ctx, input.String(), "check-ignore", "--no-index", "--stdin", "-z")
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) { // 1 is for none
		return nil, fmt.Errorf("git could not tell which files %s ignores: %w", t.root, err)
	}
	for name := range strings.FieldsFuncSeq(out, isNUL) {
		ignored[path.Clean(strings.TrimSuffix(name, inside))] = true
	}
	return ignored, nil
}

func (t *tree) beyondLink(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if _, err := os.Readlink(t.abs(name)); err == nil {
			return true
		}
	}
	return false
}

// namedInCode returns those of the names that a tracked file other than Markdown holds.
func (t *tree) namedInCode(ctx context.Context, names []string) []string {
	if !t.inGit() || len(names) == 0 {
		return nil
	}
	// Git fails when it finds none.
	out, _ := t.git(ctx, strings.Join(names, "\n"), "grep", "-I", "-h", "-o", "-F", "--no-line-number", "--no-column", "--no-color", "-f", "-", "--", ":!*.md", ":!*.mdc", ":!.cursorrules")
	return strings.Fields(out)
}

// maxRemovals is how many commits that removed files are searched.
const maxRemovals = 2000

// removed lists, by last element, the files that were deleted or moved away, and
// their folders. The history may be shallow or absent, so it can only confirm.
func (t *tree) removed(ctx context.Context) index {
	names := index{}
	if t.inGit() {
		// What git printed before any failure still holds.
		log, _ := t.git(ctx, "", "log", "-z", "--format=", "--name-only", "--no-renames", "--diff-filter=D", "-n", strconv.Itoa(maxRemovals))
		names.add(append(strings.FieldsFunc(log, isNUL), t.deleted...))
	}
	return names
}

// lineDates returns when each line of a file was written, by line less one. It
// returns nothing for a file that has no history.
func (t *tree) lineDates(ctx context.Context, name string) []time.Time {
	info, err := os.Stat(t.abs(name))
	if err != nil || !t.inGit() {
		return nil
	}
	out, err := t.git(ctx, "", "blame", "--line-porcelain", "--no-textconv", "-w", "-M", "--", name)
	if err != nil {
		return nil
	}
	var dates []time.Time
	for line := range strings.Lines(out) {
		if value, ok := strings.CutPrefix(line, "author-time "); ok {
			seconds, _ := strconv.ParseInt(strings.TrimSpace(value), 10, 64) // git prints a number
			// Git dates an uncommitted line now, but it is no later than the file.
			dates = append(dates, time.Unix(min(seconds, info.ModTime().Unix()), 0))
		}
	}
	return dates
}
