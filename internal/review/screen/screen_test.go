package screen_test

import (
	"io"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/review/reviewtest"
	"github.com/sluice/sluice/internal/review/screen"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/secrettest"
	"github.com/sluice/sluice/internal/store"
)

const (
	pnpm   = "Always use pnpm."
	squash = "Always squash commits."
	keep   = "Never squash commits."
	docs   = "Always update the changelog."
)

type statuses = map[string]rules.Status

// run is a screen over a real store.
type run struct {
	reviewtest.Fixture
	t      *testing.T
	screen *screen.Screen
}

func open(t *testing.T, b reviewtest.Fixture) run {
	queue, err := b.Queue(2)
	b.Must(err)
	return run{b, t, screen.New(t.Context(), b.Reviewer, queue)}
}

// press types keys, with \r for Enter, \e for Esc and \x15 for Ctrl-U. It reports whether the last one quit.
func (s run) press(keys string) (quit bool) {
	special := map[rune]tea.KeyPressMsg{
		'\r': {Code: tea.KeyEnter}, '\x1b': {Code: tea.KeyEscape}, '\t': {Code: tea.KeyTab}, '\b': {Code: tea.KeyBackspace},
		'←': {Code: tea.KeyLeft}, '\x15': {Code: 'u', Mod: tea.ModCtrl}, '\x17': {Code: 'w', Mod: tea.ModCtrl},
	}
	for _, key := range keys {
		msg, ok := special[key]
		if !ok {
			msg = tea.KeyPressMsg{Code: key, Text: string(key)}
		}
		_, cmd := s.screen.Update(msg)
		quit = cmd != nil
		s.screen.View()
	}
	return quit
}

func (s run) view() string { return ansi.Strip(s.screen.View().Content) }

func (s run) shows(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		if !strings.Contains(s.view(), text) {
			s.t.Errorf("the screen lacks %q:\n%s", text, s.view())
		}
	}
}

// TestBytesFromATerminal goes through Bubble Tea's own reader.
func TestBytesFromATerminal(t *testing.T) {
	s := open(t, reviewtest.New(t, pnpm, squash, docs))
	const paste, down = "\x1b[200~a rare quarrel\r\x1b[201~", "\x1b[B"
	s.Must(s.screen.Run(strings.NewReader("\r"+paste+down+"r"+"e\x15Add\x1b[200~ a\rnote.\x1b[201~\r"+"aq"), io.Discard))
	s.Want(2, statuses{pnpm: rules.Pending, squash: rules.Rejected, docs: rules.Approved})
	if got := s.Rule(docs).Text; got != "Add a note." {
		t.Errorf("approved %q", got)
	}
}

func TestEachKeyIsSavedAtOnceAndUndone(t *testing.T) {
	s := open(t, reviewtest.New(t, pnpm, squash, keep, docs))
	s.shows("4 waiting", "2026-03-09 acme/api main 3f2a9c1 (log),", "copilot s")
	s.press("\r?a")
	s.screen.Update(tea.KeyPressMsg{Code: 'a', Text: "a", IsRepeat: true})
	s.Want(0, nil)
	s.press("s")
	s.shows("approving this supersedes", "! "+keep, "said earlier")
	s.press("a")
	s.Want(2, statuses{pnpm: rules.Pending, squash: rules.Approved, keep: rules.Superseded})
	s.shows("rule 4 of 4", "Approved “"+strings.TrimSuffix(squash, ".")+"”; its opposite is superseded.")
	s.press("wtoo vague\rr")
	if got := s.Rule(docs).Standing[0].Reason; got != "too vague" {
		t.Errorf("the reason is %q", got)
	}
	s.press("a")
	s.shows("0 waiting", "Nothing is left")
	s.press("uuu")
	s.Want(7, statuses{pnpm: rules.Pending, squash: rules.Pending, keep: rules.Pending, docs: rules.Pending})
	s.press("u")
	s.shows("nothing to undo", "rule 2 of 4")
}

func TestNoKeyDecidesDuringHelpOrAMerge(t *testing.T) {
	s := open(t, reviewtest.New(t, pnpm, docs))
	s.screen.Update(tea.WindowSizeMsg{Width: 80, Height: 16})
	s.press("?")
	s.shows("approve the rule", "any key shows more")
	s.press("a")
	s.shows("q quits", "any key goes back")
	s.press("amja")
	s.shows("cancel the merge first")
	s.Want(0, nil)
}

func TestEditsWaitForAnApproval(t *testing.T) {
	s := open(t, reviewtest.New(t, pnpm))
	s.press("e quit\x1b" + "e\x17bun👩‍💻é.←\b\b\r" + "c\t\r" + "x7d\r" + "tquality bar\r")
	s.shows("Always use bun.", "Was      "+pnpm, "personal (edited)", "2026-03-17 (edited)")
	s.Want(0, nil)
	if s.press("q") {
		t.Error("one q dropped an edit")
	}
	s.press("a")
	if r := s.Rule(pnpm); r.Text != "Always use bun." || r.Scope != "personal" || r.Expires != "2026-03-17" || r.Target != rules.QualityBar {
		t.Errorf("approved %+v", r.Standing)
	}
	s.press("u")
	s.shows("Always use bun.", "pending")
	if !s.press("qq") {
		t.Error("a second q did not quit")
	}
}

func TestRefusedEditStaysOpen(t *testing.T) {
	s := open(t, reviewtest.New(t, pnpm))
	s.press("e " + secrettest.Token() + "\r")
	s.shows("holds a credential", "esc cancel")
	s.press("\x1bx2020-01-01\r")
	s.shows("in the past", "esc cancel")
	s.press("\x1be")
	s.screen.Update(tea.PasteMsg{Content: strings.Repeat("語", 1<<20)})
	s.press("\r")
	s.shows("the limit is 1000")
	s.Want(0, nil)
}

func TestOtherWriters(t *testing.T) {
	s := open(t, reviewtest.New(t, pnpm, docs))
	s.Do(rules.Reject, pnpm, nil)
	s.press("a")
	s.shows("Not saved", "stated · rejected")
	s.Write(func(*store.Writer) error {
		s.press("a")
		s.shows("another sluice is writing")
		return nil
	})
	s.Want(1, statuses{pnpm: rules.Rejected})
	s.press("a")
	s.Do(rules.Retire, pnpm, nil)
	s.press("u")
	s.shows("Not undone")

	// An older wording becomes the rule's text, but the person read the one on the screen.
	s.Say("Please always update the changelog", 90)
	s.press("j")
	s.shows(docs)
	s.press("a")
	if got := s.Rule(docs).Text; got != docs {
		t.Errorf("approved %q", got)
	}
}

func TestEvidenceScrolls(t *testing.T) {
	b := reviewtest.New(t, pnpm, docs)
	for day := 3; day < 20; day++ {
		b.Say(pnpm, day)
	}
	s := open(t, b)
	s.shows("2026-03-09", "more lines")
	s.press("        ")
	s.shows("2026-02-19", "b goes back")
	s.press("b")
	s.shows("more lines")
	s.press("jk")
	s.shows("2026-03-09")
}

func TestLayoutHoldsAtAnySize(t *testing.T) {
	b := reviewtest.New(t, strings.Repeat("提交前先跑测试", 40), strings.Repeat("x", 900), "Use 👩‍💻 🇩🇪 e\u0301\x1b[2J\n\tand\u202e more", squash, keep)
	rapid.Check(t, func(rt *rapid.T) {
		s := open(t, b)
		width, height := rapid.IntRange(1, 220).Draw(rt, "width"), rapid.IntRange(1, 60).Draw(rt, "height")
		s.screen.Update(tea.WindowSizeMsg{Width: width, Height: height})
		s.press(rapid.StringOfN(rapid.RuneFrom([]rune("jjjkG b?ecs語←\r\x1b")), 0, 10, -1).Draw(rt, "keys"))
		lines := strings.Split(s.view(), "\n")
		if len(lines) != height || strings.ContainsAny(s.view(), "\t\u202e") || strings.Contains(s.screen.View().Content, "\x1b[2J") {
			rt.Fatalf("%d lines:\n%s", len(lines), s.view())
		}
		divider := ansi.StringWidth(strings.Split(lines[min(1, height-1)], "┬")[0])
		for _, line := range lines {
			left, _, split := strings.Cut(line, "│")
			if ansi.StringWidth(line) > width || split && ansi.StringWidth(left) != divider {
				rt.Fatalf("this line is out of place: %q\n%s", line, s.view())
			}
		}
	})
}

func TestMergeAndDetachAreSavedAndUndone(t *testing.T) {
	s := open(t, reviewtest.New(t, pnpm, docs))
	s.press("m\x1bjmm")
	s.Want(0, nil)
	s.press("m")
	s.shows("move to the rule to merge with")
	s.press("km")
	s.shows("1 waiting", "Merged.")
	if got := s.Rule(docs); got.ID != s.Rule(pnpm).ID || got.Sessions != 4 {
		t.Errorf("the merged rule is %+v", got)
	}
	s.press("nd")
	s.shows("That quote is out", "in 3 sessions")
	s.press("uu")
	s.shows("2 waiting")
	if got := s.Rule(docs); got.ID == s.Rule(pnpm).ID || got.Sessions != 2 {
		t.Errorf("after undoing, the rule is %+v", got)
	}
}
