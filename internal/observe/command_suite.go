package observe

import (
	"path"
	"slices"
	"strings"
)

// testStep tells from a test runner's arguments how much it runs. Whole is the
// step if nothing narrows it.
func testStep(whole Step, command string, args []string) Step {
	tables := commandTables()
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-bench") }) {
		return stepBenchmark
	}
	isValue := false
	for i, arg := range args {
		flag, value, assigned := strings.Cut(arg, "=")
		switch {
		case tables.selectors[flag] || flag == "-p" && strings.HasPrefix(command, "cargo"):
			return stepTargeted
		case namesIntegration(arg) && (i == 0 || !strings.HasPrefix(args[i-1], "--ignore")):
			whole = stepIntegration
		case strings.HasPrefix(arg, "-"):
		case assigned:
			// A make variable, such as PKG=./store.
			if slices.Contains([]string{"TEST", "TESTS", "PKG", "RUN", "FILE", "SPEC", "T"}, flag) && !namesWholeSuite(value) {
				return stepTargeted
			}
		case isValue && !isTestFile(arg), namesWholeSuite(arg):
		default:
			return stepTargeted
		}
		isValue = strings.HasPrefix(arg, "-") && !assigned && !tables.valueless[arg]
	}
	return whole
}

// namesIntegration is true of a tag, marker or folder that holds all the slow tests.
func namesIntegration(arg string) bool {
	name := path.Base(strings.TrimSuffix(arg, "/..."))
	if tags, ok := strings.CutPrefix(arg, "-tags="); ok {
		name = tags
	}
	return slices.Contains([]string{"integration", "integration_test", "integration_tests", "e2e"}, name)
}

func namesWholeSuite(arg string) bool {
	whole := []string{".", "...", "/...", "$", "all", "test", "tests", "spec", "src", "__tests__", "tests/unit", "discover", "run"}
	return slices.Contains(whole, path.Clean(arg)) || path.Ext(arg) == ".sln"
}

// isTestFile is true of a name that no flag would take as its value.
func isTestFile(arg string) bool {
	name := path.Base(arg)
	return strings.HasPrefix(name, "test_") || strings.Contains(name, "::") ||
		slices.ContainsFunc([]string{".test.", ".spec.", "_test.", "_spec."}, func(mark string) bool { return strings.Contains(name, mark) })
}
