package timespec_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/timespec"
)

var now = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

func Example() {
	since, _ := timespec.Past("7 days", now)
	expires, _ := timespec.Future("2w", now)
	fmt.Println(since.Start.Format(time.DateOnly), expires.Start.Format(time.DateOnly))
	// Output: 2026-03-03 2026-03-24
}

func TestPast(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-03-03 12:00:00": {"7d", "7 days", " 7 Days ago", "1w", "1 week", "168h", "168 hours", "2026-03-03T12:00:00Z", "2026-03-03 12:00", "2026-03-03T12:00"},
		"2026-03-10 10:30:00": {"90m", "1h30m", "90 minutes", "5400s"},
		"2026-01-10 12:00:00": {"2 months", "2mo"},
		"2026-03-09 00:00:00": {"yesterday", "2026-03-09", "2026/3/9", "9 Mar 2026", "March 9, 2026"},
	} {
		for _, text := range spellings {
			if span, err := timespec.Past(text, now); err != nil || span.Start.Format(time.DateTime) != want {
				t.Errorf("%q is %v, %v; want %s", text, span.Start, err, want)
			}
		}
	}
}

func TestDateCoversItsDay(t *testing.T) {
	if span, _ := timespec.Past("2026-03-09", now); span.End.Sub(span.Start) != 24*time.Hour {
		t.Errorf("the day is %v", span)
	}
}

func TestRefusals(t *testing.T) {
	for want, texts := range map[error][]string{
		timespec.ErrAmbiguous: {"03/04/2027", "3.4.27"},
		timespec.ErrSyntax:    {"", "7", "0", "-7d", "-1h", "d", "7 fortnights", "99999999999d"},
		timespec.ErrNoSuchDay: {"2026-13-01", "2026/2/30"},
		timespec.ErrBareM:     {"6m", "in 6M"},
	} {
		for _, text := range texts {
			if _, err := timespec.Future(text, now); !errors.Is(err, want) {
				t.Errorf("%q gave %v, want %v", text, err, want)
			}
		}
	}
}

func TestDuration(t *testing.T) {
	if d, err := timespec.Duration("30 min"); err != nil || d != 30*time.Minute {
		t.Errorf("got %v, %v", d, err)
	}
	if _, err := timespec.Duration("2026-03-09"); err == nil {
		t.Error("a date passed as a duration")
	}
}
