package audit

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// makeTargets is those of a whole tree. Prose seldom says which folder a command
// runs in, so a name in any folder counts, as it does for packageScripts.
type makeTargets struct {
	// patterns are for path.Match.
	patterns []string
	// complete says that there are Makefiles, and that they can have no other targets.
	complete bool
}

func (targets makeTargets) lack(name string) bool {
	return targets.complete && !slices.ContainsFunc(targets.patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // a malformed pattern matches nothing
		return matched
	})
}

func (t *tree) makeTargets() makeTargets {
	var (
		targets makeTargets
		queue   = slices.Concat(t.index["Makefile"], t.index["makefile"], t.index["GNUmakefile"])
	)
	// These write a Makefile of their own.
	targets.complete = len(queue) > 0 && !slices.ContainsFunc([]string{"CMakeLists.txt", "configure", "configure.ac"}, t.lists)
	for i := 0; i < len(queue); i++ { // the list grows
		text, ok := t.read(queue[i])
		patterns, includes := parseMakefile(text)
		targets.patterns, targets.complete = append(targets.patterns, patterns...), targets.complete && ok
		for _, include := range includes {
			if name := path.Join(path.Dir(queue[i]), include); !slices.Contains(queue, name) {
				queue = append(queue, name)
			}
		}
	}
	return targets
}

// parseMakefile returns a pattern for each target, in which a variable matches
// anything, and the files that may hold more.
func parseMakefile(text string) (patterns, includes []string) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		if len(words) == 0 || line[0] == '\t' {
			continue
		}
		if strings.TrimLeft(words[0], "-s") == "include" {
			includes = append(includes, slices.DeleteFunc(words[1:], func(name string) bool { return strings.Contains(name, ".env") })...)
			continue
		}
		names, rest, isRule := strings.Cut(line, ":")
		if !isRule || strings.Contains(names, "=") || strings.HasPrefix(strings.TrimLeft(rest, ":"), "=") {
			continue
		}
		for name := range strings.FieldsSeq(names) {
			if name == ".DEFAULT" {
				name = "%"
			}
			if start := strings.IndexByte(name, '$'); start >= 0 {
				name = name[:start] + "%" + name[max(start+1, strings.LastIndexAny(name, ")}")+1):]
			}
			patterns = append(patterns, strings.ReplaceAll(name, "%", "*"))
		}
	}
	return patterns, includes
}

type packageScripts struct {
	scripts map[string]bool
	// programs are the likely names of the dependencies' programs, which some managers also run.
	programs map[string]bool
	// complete says that there are package files, and that each was read.
	complete bool
}

func (p packageScripts) lack(name string, runsPrograms bool) bool {
	return p.complete && !p.scripts[name] && (!runsPrograms || !p.programs[name])
}

func (t *tree) packageScripts() packageScripts {
	p := packageScripts{scripts: map[string]bool{}, programs: map[string]bool{"tsc": true}, complete: len(t.index["package.json"]) > 0}
	for _, name := range t.index["package.json"] {
		text, ok := t.read(name)
		p.complete = p.complete && ok
		for script := range gjson.Get(text, "scripts").Map() {
			p.scripts[script] = true
		}
		for _, key := range []string{"dependencies", "devDependencies"} {
			for dependency := range gjson.Get(text, key).Map() {
				owner, base, scoped := strings.Cut(strings.TrimPrefix(dependency, "@"), "/")
				p.programs[owner] = true
				p.programs[base] = p.programs[base] || scoped && base != "test"
			}
		}
	}
	return p
}
