package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/sluice/sluice/internal/timespec"
)

// parseWindow reads --since and --until. The window includes since and stops short of until.
func parseWindow(since, until string, now time.Time) (from, to time.Time, err error) {
	parse := func(flag, text string) (span timespec.Span, err error) {
		if text == "" {
			return span, nil
		}
		if span, err = timespec.Past(text, now); err != nil {
			err = fmt.Errorf("%s %q: %w", flag, text, err)
		}
		return span, err
	}
	first, err := parse("--since", since)
	if err != nil {
		return from, to, err
	}
	last, err := parse("--until", until)
	if err == nil && !last.End.IsZero() && !first.Start.Before(last.End) {
		err = errors.New("--since is not before --until, so no session could match")
	}
	return first.Start, last.End, err
}
