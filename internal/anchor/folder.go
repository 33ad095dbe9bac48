package anchor

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	// wslShare is how Windows reaches the files of a Linux distribution.
	wslShare = regexp.MustCompile(`(?i)^//wsl(?:\$|\.localhost)/([^/]+)`)
	// driveMount is a Windows drive as Windows, WSL, Cygwin and Git Bash spell it.
	driveMount = regexp.MustCompile(`^(?:/?([A-Za-z]):|/(?:mnt/|cygdrive/)?([a-z]))(?:/|$)`)
	// nestedWorktree is where Claude Code, and many people, keep worktrees inside the main checkout.
	nestedWorktree = regexp.MustCompile(`[/\\]\.(?:claude[/\\])?worktrees[/\\]`)
	homeFolder     = regexp.MustCompile(`^(?:(?:[a-z]:)?/(?:home|users)/[^/]+|/root)(?:/|$)`)
)

// slashed spells a folder of any system with slashes, and without the \\?\ that
// lifts Windows' limit on a path's length.
func slashed(dir string) string {
	if !strings.HasPrefix(dir, "/") {
		dir = strings.ReplaceAll(dir, `\`, "/")
	}
	if share, ok := strings.CutPrefix(dir, "//?/UNC/"); ok {
		return "//" + share
	}
	return strings.TrimPrefix(dir, "//?/")
}

// folderKey is the same for every spelling of a folder. Letter case counts only
// on Linux's own file systems.
func folderKey(dir string) string {
	dir = wslShare.ReplaceAllString(slashed(dir), "")
	ignoreCase := runtime.GOOS == "darwin" || strings.HasPrefix(dir+"/", "/Users/") || strings.HasPrefix(dir, "//")
	if m := driveMount.FindStringSubmatch(dir); m != nil {
		dir, ignoreCase = m[1]+m[2]+":/"+dir[len(m[0]):], true
	}
	if ignoreCase {
		dir = strings.ToLower(norm.NFC.String(dir))
	}
	return strings.TrimSuffix(path.Clean(dir), "/")
}

// InFolder reports whether dir is parent or lies in it. Each may be spelled as
// on any system, and is compared as that system does.
func InFolder(dir, parent string) bool {
	return dir != "" && parent != "" && strings.HasPrefix(folderKey(dir)+"/", folderKey(parent)+"/")
}

// SameFolder reports whether a and b are spellings of one folder.
func SameFolder(a, b string) bool { return InFolder(a, b) && InFolder(b, a) }

// folderNames returns the lower-case parts of dir below its home folder.
func folderNames(dir string) []string {
	return strings.Split(strings.Trim(homeFolder.ReplaceAllString(strings.ToLower(folderKey(dir)), ""), "/"), "/")
}

// onThisMachine returns the path by which a logged folder is opened here, or ""
// if it is another machine's.
func onThisMachine(dir string) string {
	plain := slashed(dir)
	distribution := os.Getenv("WSL_DISTRO_NAME")
	if m := wslShare.FindStringSubmatch(plain); m != nil && strings.EqualFold(m[1], distribution) {
		return "/" + strings.TrimPrefix(plain[len(m[0]):], "/")
	}
	switch m := driveMount.FindStringSubmatch(plain); {
	case m != nil && runtime.GOOS == "windows":
		return filepath.FromSlash(m[1] + m[2] + ":/" + plain[len(m[0]):])
	case m != nil && m[1] != "" && distribution != "":
		return "/mnt/" + strings.ToLower(m[1]) + "/" + plain[len(m[0]):]
	case !filepath.IsAbs(plain) || strings.HasPrefix(plain, "//"):
		// Opening a UNC path would use the network.
		return ""
	}
	return plain
}

// MatchFolder reports whether one of dirs is or lies in a folder that the shell
// pattern matches, with ** for any depth. Symbolic links on this machine are followed.
func MatchFolder(pattern string, dirs ...string) bool {
	fixed := pattern
	if i := strings.IndexAny(pattern, "*["); i >= 0 {
		fixed = pattern[:strings.LastIndexAny(pattern[:i], `/\`)+1]
	}
	patterns := []string{folderKey(pattern), folderKey(realPath(fixed) + "/" + slashed(pattern[len(fixed):]))}
	if fixed == "" {
		// It may match on any system, also one that ignores letter case.
		patterns[1] = strings.ToLower(patterns[0])
	}
	for _, dir := range dirs {
		for _, key := range []string{folderKey(dir), folderKey(realPath(dir))} {
			for _, p := range patterns {
				if dir != "" && matchesStart(strings.Split(p, "/"), strings.Split(key, "/")) {
					return true
				}
			}
		}
	}
	return false
}

// matchesStart reports whether a pattern's names match the first names of a path.
func matchesStart(pattern, names []string) bool {
	switch {
	case len(pattern) == 0:
		return true
	case pattern[0] == "**":
		return matchesStart(pattern[1:], names) || len(names) > 0 && matchesStart(pattern, names[1:])
	case len(names) == 0:
		return false
	}
	matched, _ := path.Match(pattern[0], names[0])
	return (matched || pattern[0] == names[0]) && matchesStart(pattern[1:], names[1:])
}

func realPath(dir string) string {
	if here := onThisMachine(dir); here != "" {
		if target, err := filepath.EvalSymlinks(here); err == nil {
			return target
		}
	}
	return dir
}

// nearestFolder returns the deepest folder above a logged one that exists here, or "".
func nearestFolder(logged string) string {
	dir := onThisMachine(logged)
	for dir != "" && !exists(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
