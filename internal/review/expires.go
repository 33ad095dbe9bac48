package review

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/timespec"
)

// Never is the Expires of a rule that has no last day.
const Never = "never"

// Past reports whether a rule's last day, if it has one, is before now's.
func Past(expires string, now time.Time) bool {
	return expires != "" && expires != Never && expires < now.Format(time.DateOnly)
}

// parseExpires returns Never or a date. A duration counts from the time from.
func parseExpires(value string, from time.Time) (string, error) {
	if strings.EqualFold(value, Never) {
		return Never, nil
	}
	span, err := timespec.Future(value, from)
	switch {
	case errors.Is(err, timespec.ErrSyntax):
		return "", errors.New("expires must be a date as YYYY-MM-DD, a duration such as 30d or 2 weeks, or never")
	case err != nil:
		return "", fmt.Errorf("expires: %w", err)
	}
	return span.Start.Format(time.DateOnly), nil
}
