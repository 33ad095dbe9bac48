// Package timespec parses the durations and dates that a person types in a
// flag or a file. It accepts only dates that mean the same in every country.
// An error never quotes the text.
package timespec

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// The errors of this package.
var (
	ErrAmbiguous = errors.New("such a date is ambiguous, as day or month may come first; write it with the year first, as YYYY-MM-DD")
	ErrNoSuchDay = errors.New("the calendar has no such day; write it as YYYY-MM-DD")
	ErrBareM     = errors.New("m would mean minutes; write months as in 6mo")
	ErrSyntax    = errors.New("neither a duration such as 7d or 2 weeks, nor a date such as 2026-07-13")
)

const digits = "0123456789"

// Span is a whole local day, or an instant, whose Start and End are equal.
type Span struct{ Start, End time.Time }

// Past reads a date, or a duration that counts back from now.
func Past(text string, now time.Time) (Span, error) {
	return parse(strings.TrimSuffix(normalize(text), " ago"), now, -1)
}

// Future reads a date, or a duration that counts on from now.
func Future(text string, now time.Time) (Span, error) {
	text = strings.TrimPrefix(normalize(text), "in ")
	// Nobody sets a last day some minutes ahead.
	if strings.TrimLeft(text, digits) == "m" {
		return Span{}, ErrBareM
	}
	return parse(text, now, +1)
}

// Duration reads a length of time, such as 90s, 1h30m or "2 days".
func Duration(text string) (time.Duration, error) {
	var epoch time.Time
	if end, ok := add(epoch, normalize(text), +1); ok {
		return end.Sub(epoch), nil
	}
	return 0, errors.New("not a duration such as 90s or 10m")
}

func normalize(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " "))), " ")
}

func parse(text string, now time.Time, sign int) (Span, error) {
	if t, ok := add(now, text, sign); ok {
		return Span{t, t}, nil
	}
	if days, ok := map[string]int{"yesterday": -1, "today": 0, "tomorrow": 1}[text]; ok {
		text = now.AddDate(0, 0, days).Format(time.DateOnly)
	}
	for _, layout := range []string{"2006-1-2", "2006/1/2", "2006.1.2", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2 2006", "January 2 2006"} {
		if day, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return Span{day, day.AddDate(0, 0, 1)}, nil
		}
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, strings.ToUpper(text), now.Location()); err == nil {
			return Span{t, t}, nil
		}
	}
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("/.-", r) })
	switch {
	case len(parts) != 3 || len(parts[1]) > 2 || strings.Trim(text, digits+"/.-") != "":
	case len(parts[0]) <= 2:
		return Span{}, ErrAmbiguous
	case len(parts[0]) == 4:
		return Span{}, ErrNoSuchDay
	}
	return Span{}, ErrSyntax
}

// maxYears keeps a year to four digits, so that dates compare as strings.
const maxYears = 280

// add moves t by the duration in text, forwards or backwards.
func add(t time.Time, text string, sign int) (time.Time, bool) {
	if d, err := time.ParseDuration(text); err == nil && d >= 0 && text != "0" {
		return t.Add(time.Duration(sign) * d), true
	}
	unit := strings.TrimLeft(text, digits)
	n, err := strconv.Atoi(text[:len(text)-len(unit)])
	if err != nil || n > maxYears*365 {
		return t, false
	}
	signed := sign * n
	switch strings.TrimSuffix(strings.TrimSpace(unit), "s") {
	case "sec", "second":
		return t.Add(time.Duration(signed) * time.Second), true
	case "min", "minute":
		return t.Add(time.Duration(signed) * time.Minute), true
	case "h", "hr", "hour":
		return t.Add(time.Duration(signed) * time.Hour), true
	case "d", "day":
		return t.AddDate(0, 0, signed), true
	case "w", "wk", "week":
		return t.AddDate(0, 0, 7*sign*min(n, maxYears*52)), true
	case "mo", "month":
		return t.AddDate(0, sign*min(n, maxYears*12), 0), true
	case "y", "yr", "year":
		return t.AddDate(sign*min(n, maxYears), 0, 0), true
	}
	return t, false
}
