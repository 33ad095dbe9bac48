package anchor

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// remote is a remote's URL, without its user and password.
type remote struct {
	scheme, host, port string
	// organisation is set for visualstudio.com, where it is in the host or the ssh user's name.
	organisation string
	// path is split at its slashes, and has no ".git" at its end.
	path []string
}

// parseRemote reports false for a folder on disk.
func parseRemote(address string) (remote, bool) {
	var r remote
	var path string
	if scheme, rest, ok := strings.Cut(address, "://"); ok {
		// A password may hold a slash, which a URL parser would take for the path's first.
		parsed, err := url.Parse(scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:])
		if err != nil || parsed.Host == "" {
			return r, false
		}
		r, path = remote{scheme: parsed.Scheme, host: parsed.Hostname(), port: parsed.Port()}, parsed.Path
	} else {
		// The scp form, host:path. A single letter before the colon is a drive.
		host, rest, ok := strings.Cut(address[strings.LastIndexByte(address, '@')+1:], ":")
		if !ok || len(host) < 2 || strings.ContainsAny(host, `/\`) {
			return r, false
		}
		r, path = remote{scheme: "ssh", host: host}, rest
	}
	if r.host = strings.ToLower(r.host); r.host == "vs-ssh.visualstudio.com" && strings.HasPrefix(address, "ssh://") {
		r.organisation = address[len("ssh://"):][:strings.IndexAny(address[len("ssh://"):], ":@.")]
	} else if r.host != "vs-ssh.visualstudio.com" && strings.HasSuffix(r.host, ".visualstudio.com") {
		r.organisation = strings.TrimSuffix(r.host, ".visualstudio.com")
	}
	r.path = strings.Split(strings.TrimSuffix(strings.Trim(path, "/"), ".git"), "/")
	return r, true
}

// remoteNames returns the name of a remote's repository, the same for its https
// and ssh forms, and then those that earlier releases gave to any of its forms.
func remoteNames(address string) []string {
	r, ok := parseRemote(address)
	if !ok {
		return nil
	}
	name := strings.Join(r.plainPath(), "/")
	names := []string{name}
	switch n := len(r.path); {
	case r.host == "dev.azure.com", strings.HasSuffix(r.host, ".dev.azure.com"), strings.HasSuffix(r.host, ".visualstudio.com"),
		n == 4 && r.path[0] == "v3":
		full := strings.Join(r.azureName(), "/")
		names = []string{full, name}
		if _, short, _ := strings.Cut(full, "/"); ValidRepository(short) {
			names = append(names, short, "DefaultCollection/"+short)
		}
	case r.scheme != "ssh" && n >= 3 && r.path[n-3] == "scm" && !strings.Contains(r.host, "gitlab"), r.port == "7999" && n == 2:
		// Bitbucket Server: /scm/PROJECT/name over https, /project/name over ssh.
		short := strings.ToLower(r.path[n-2] + "/" + r.path[n-1])
		names = []string{short, name, "scm/" + short}
	}
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !ValidRepository(name) })
}

// plainPath is the path without the parts that Azure DevOps adds to every URL.
func (r remote) plainPath() []string {
	path := without(r.path, "_git")
	if len(path) == 4 && path[0] == "v3" {
		return path[1:]
	}
	return path
}

// azureParts are in some forms of an Azure DevOps URL and not in others.
var azureParts = []string{"_ssh", "_optimized", "_full", "DefaultCollection"}

// azureName is organisation/project/name, as Copilot records it.
func (r remote) azureName() []string {
	path := without(r.plainPath(), azureParts...)
	if r.organisation != "" && r.path[0] != "v3" {
		path = append([]string{r.organisation}, path...)
	}
	// The project is left out when it is named as the repository is.
	if len(path) == 2 && slices.Contains(r.path, "_git") {
		path = append(path, path[1])
	}
	for i := range path {
		path[i] = unescaped(path[i])
	}
	return path
}

func without(parts []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool {
		return slices.ContainsFunc(unwanted, func(word string) bool { return strings.EqualFold(word, part) })
	})
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// SameRepository reports whether two names are spellings of one repository. A
// store may hold a name in another letter case, with the "scm" of a Bitbucket
// Server URL, or without the organisation that visualstudio.com keeps in its host.
func SameRepository(a, b string) bool {
	if strings.EqualFold(a, b) {
		return true
	}
	if !strings.EqualFold(baseName(a), baseName(b)) {
		return false
	}
	x, y := essentialParts(a), essentialParts(b)
	if len(x) > len(y) {
		x, y = y, x
	}
	if len(x) == 2 && len(y) == 3 && x[0] != "local" {
		// One lacks the organisation, or a project that is named as the repository is.
		return x[0] == y[1] || x[0] == y[0] && y[1] == y[2]
	}
	return slices.Equal(x, y)
}

func essentialParts(name string) []string {
	parts := without(strings.Split(strings.ToLower(unescaped(name)), "/"), azureParts...)
	if n := len(parts); n >= 3 && parts[n-3] == "scm" {
		return parts[n-2:]
	}
	return parts
}

func baseName(name string) string { return unescaped(name[strings.LastIndexByte(name, '/')+1:]) }

// localName names a repository that has no remote after its folder, which may
// be spelled as on any system.
func localName(dir string) string {
	dir = strings.TrimRight(strings.ReplaceAll(dir, `\`, "/"), "/")
	if name := "local/" + dir[strings.LastIndexByte(dir, '/')+1:]; ValidRepository(name) {
		return name
	}
	return ""
}

var ownerAndName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*$`)

// PlainRepository reports whether name is an owner/name that context-kit accepts.
func PlainRepository(name string) bool { return ownerAndName.MatchString(name) }

// ValidRepository reports whether name has the form owner/name, or deeper.
func ValidRepository(name string) bool {
	return strings.Contains(name, "/") && len(name) <= maxName && !strings.ContainsFunc(name, unicode.IsControl) &&
		!slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return part == "" || part == "." || part == ".." })
}
