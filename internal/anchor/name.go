package anchor

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// remoteName returns the path of a remote's URL, as owner/name or deeper. It
// returns "" for a folder on disk. A password in the URL is never part of it.
func remoteName(remote string) string {
	var path string
	if scheme, rest, ok := strings.Cut(remote, "://"); ok {
		// A password may hold a slash, which a URL parser would take for the path's first.
		parsed, err := url.Parse(scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:])
		if err != nil || parsed.Host == "" {
			return ""
		}
		path = parsed.Path
	} else {
		// The scp form, host:path. A single letter before the colon is a drive.
		host, rest, ok := strings.Cut(remote[strings.LastIndexByte(remote, '@')+1:], ":")
		if !ok || len(host) < 2 || strings.ContainsAny(host, `/\`) {
			return ""
		}
		path = rest
	}
	parts := strings.Split(strings.TrimSuffix(strings.Trim(path, "/"), ".git"), "/")
	// Azure DevOps spells one repository as org/project/_git/name and v3/org/project/name.
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "_git" })
	if len(parts) == 4 && parts[0] == "v3" {
		parts = parts[1:]
	}
	if name := strings.Join(parts, "/"); ValidRepository(name) {
		return name
	}
	return ""
}

// localName names a repository that has no remote after its folder, which may
// be spelled as on any system.
func localName(dir string) string {
	dir = strings.TrimRight(strings.ReplaceAll(dir, `\`, "/"), "/")
	if name := "local/" + dir[strings.LastIndexByte(dir, '/')+1:]; ValidRepository(name) {
		return name
	}
	return ""
}

// ValidRepository reports whether name has the form owner/name, or deeper.
func ValidRepository(name string) bool {
	if !strings.Contains(name, "/") || len(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) {
		return false
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part == "." || part == ".." {
			return false
		}
	}
	return true
}
