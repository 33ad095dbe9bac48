package review

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// Never is the Expires of a rule that has no last day.
const Never = "never"

// maxDays keeps a year to four digits, so that dates compare as strings.
const maxDays = 36500

// Past reports whether a rule's last day, if it has one, is before now's.
func Past(expires string, now time.Time) bool {
	return expires != "" && expires != Never && expires < now.Format(time.DateOnly)
}

// parseExpires returns Never or a date. A number of days counts from the date of from.
func parseExpires(value string, from time.Time) (string, error) {
	lower := strings.ToLower(value)
	if lower == Never {
		return Never, nil
	}
	if number, unit, _ := strings.Cut(lower, "d"); unit == "" && number != lower || unit == "ay" || unit == "ays" {
		if days, err := strconv.Atoi(strings.TrimSpace(number)); err == nil && days >= 0 && days <= maxDays {
			return from.AddDate(0, 0, days).Format(time.DateOnly), nil
		}
	}
	// Only the forms that mean the same in every country.
	for _, layout := range []string{
		"2006-1-2", "2006/1/2", "2006.1.2", time.RFC3339, time.DateTime,
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2 2006", "January 2 2006",
	} {
		if day, err := time.Parse(layout, strings.ReplaceAll(value, ",", "")); err == nil {
			return day.Format(time.DateOnly), nil
		}
	}
	parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("/.-", r) })
	if len(parts) == 3 && len(parts[0]) <= 2 && len(parts[1]) <= 2 {
		return "", errors.New("the date in expires is ambiguous: day or month could come first; write it as YYYY-MM-DD")
	}
	return "", errors.New("expires must be a date as YYYY-MM-DD, a number of days such as 30d, or never")
}
