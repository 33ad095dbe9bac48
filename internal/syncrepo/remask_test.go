package syncrepo

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

const (
	clearTurn  = "Log in with tangerine.77."
	maskedTurn = "Log in with [redacted:password]."
)

func TestMaskedValues(t *testing.T) {
	const mask = "[redacted:password]"
	long := strings.Repeat(" and so on", 5)
	for _, c := range []struct {
		plain, masked string
		want          []string
	}{
		{clearTurn, maskedTurn, []string{"tangerine.77"}},
		{"tangerine", mask, []string{"tangerine"}},
		{"a one b two", "a " + mask + " b " + mask, []string{"one", "two"}},
		{"a " + mask + " b two", "a " + mask + " b " + mask, []string{"two"}},
		{"a one" + long + " and", "a " + mask + long, []string{"one"}},
		{clearTurn, "Hello. " + mask + " is old. " + maskedTurn + " Thanks.", []string{"tangerine.77"}},
		{"tangerine is the one", "Hello. " + mask + " is the one to use.", []string{"tangerine"}},
		{"Always use tabs.", "Always use " + mask + ". Always use tabs.", nil},
		{"Words from beyond the cut", mask + " is the one.", nil},
		{maskedTurn, clearTurn, nil},
		{maskedTurn, maskedTurn, nil},
		{"Other words.", maskedTurn, nil},
	} {
		if got := slices.Sorted(maps.Keys(maskedValues(c.plain, c.masked))); !slices.Equal(got, c.want) {
			t.Errorf("%q and %q gave %q", c.plain, c.masked, got)
		}
	}
}

// label replaces a session's files as mining does when a value is labelled later.
func (m machine) label(files stored) {
	m.mineAs("s", "turn", maskedTurn)
	m.must(os.Remove(m.Path(files.candidate)))
	m.must(os.Remove(m.Path(files.observations)))
}

func TestSyncKeepsAMaskedValueOutOfUnpushedCommits(t *testing.T) {
	t.Parallel()
	laptop, desktop, remote := newPair(t, nil)
	files := laptop.mineAs("s", "turn", clearTurn)
	laptop.commit("Not yet pushed")
	laptop.label(files)
	// The desktop has the log from before the label, and another turn with the value.
	desktop.mineAs("s", "turn", clearTurn)
	desktop.mineAs("s", "other", "Is tangerine.77 right?")
	for _, m := range []machine{laptop, desktop, laptop} {
		if r := m.sync(Synced); len(r.Exposed) > 0 {
			t.Errorf("got %+v", r)
		}
	}
	inStep(laptop, desktop)
	if history := remote.history(); strings.Contains(history, "tangerine") || !strings.Contains(history, "Is [redacted:password] right?") {
		t.Errorf("the remote holds:\n%s", history)
	}
}

func TestSyncSaysThatAMaskedValueWasPushed(t *testing.T) {
	t.Parallel()
	var files stored
	laptop, desktop, _ := newPair(t, func(m machine) { files = m.mineAs("s", "turn", clearTurn) })
	laptop.label(files)
	if r := laptop.sync(Synced); !slices.Equal(r.Exposed, []string{"s"}) {
		t.Errorf("got %+v", r)
	}
	if r := desktop.sync(Synced); len(r.Exposed) > 0 || exists(desktop.Path(files.candidate)) {
		t.Errorf("got %+v", r)
	}
}
