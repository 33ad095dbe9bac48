package main

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// parseWindow reads --since and --until. The window includes since and stops short of until.
func parseWindow(since, until string, now time.Time) (from, to time.Time, err error) {
	if from, _, err = parseMoment("--since", since, now); err != nil {
		return from, to, err
	}
	if _, to, err = parseMoment("--until", until, now); err != nil {
		return from, to, err
	}
	if !to.IsZero() && !from.Before(to) {
		return from, to, errors.New("--since is not before --until, so no session could match")
	}
	return from, to, nil
}

// parseMoment returns the start and the end of a local date, or twice the same instant.
func parseMoment(flag, text string, now time.Time) (start, end time.Time, err error) {
	if text == "" {
		return start, end, nil
	}
	if m := regexp.MustCompile(`^(\d{1,5})([hdw])$`).FindStringSubmatch(text); m != nil {
		n, _ := strconv.Atoi(m[1])
		hours := map[string]time.Duration{"h": 1, "d": 24, "w": 7 * 24}[m[2]]
		start = now.Add(-min(time.Duration(n)*hours, 200*365*24) * time.Hour)
		return start, start, nil
	}
	for _, layout := range []string{"2006-1-2", "2006/1/2"} {
		if day, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return day, day.AddDate(0, 0, 1), nil
		}
	}
	if start, err = time.Parse(time.RFC3339, text); err != nil {
		return start, end, fmt.Errorf("%s: %q is neither an age such as 7d nor a date such as 2026-07-13, with the year first", flag, text)
	}
	return start, start, nil
}
