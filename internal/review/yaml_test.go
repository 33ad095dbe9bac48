package review

import (
	"strings"
	"testing"
)

func TestEachSlipIsNamedAtItsLine(t *testing.T) {
	for _, slip := range slips {
		t.Run(slip.name, func(t *testing.T) {
			_, err := readYAML(strings.NewReader("rules:\n  - id: a\n    scope: b\n" + slip.example + "\n    target:\n    reason:\n"))
			if want := "line 4: " + slip.advice; err == nil || err.Error() != want {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}
}
