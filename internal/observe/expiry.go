package observe

import (
	"strconv"
	"strings"
	"time"
)

// sprintDays is assumed, since a log does not say when a sprint ends.
const sprintDays = 14

// expiry finds a phrase such as "until Friday" and returns its tokens and the
// last day that it covers, counted from now in now's own location.
func expiry(s tokens, now time.Time) (phrase tokens, last time.Time) {
	for i, t := range s {
		n := 0
		switch rest := s[i+1:]; t.text {
		case "until", "till", "til", "through", "thru":
			n, last = deadline(rest, now)
		case "this":
			if s.at(i+2).is(functionWord|verbWord|pauseForm) || i+2 == len(s) {
				n, last = 1, periodEnd(rest.at(0).text, now)
			}
		case "for", "during":
			n, last = duration(rest, now)
		case "today", "tonight":
			last = now
		}
		if !last.IsZero() {
			return s[i : i+1+n], last
		}
	}
	return nil, time.Time{}
}

// deadline reads what follows "until", and says how many tokens it took.
func deadline(s tokens, now time.Time) (int, time.Time) {
	i, next, end := 0, false, false
	for ; oneOf(s.at(i).text, "the", "end", "of", "this", "next", "after", "coming"); i++ {
		next, end = next || s[i].text == "next", end || s[i].text == "end"
	}
	text := strings.ToLower(s.at(i).text)
	if day, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return i + 1, day
	}
	if text == "tomorrow" {
		return i + 1, now.AddDate(0, 0, 1)
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		if abbreviates(text, day.String()) {
			ahead := int(day-now.Weekday()+7) % 7
			if last := now.AddDate(0, 0, ahead); next && !last.After(periodEnd("week", now)) {
				ahead += 7
			}
			return i + 1, now.AddDate(0, 0, ahead)
		}
	}
	last := periodEnd(text, now)
	if last.IsZero() {
		n, day := calendarDay(s[i:], now, end)
		return i + n, day
	}
	if next && end {
		last = periodEnd(text, last.AddDate(0, 0, 1))
	}
	return i + 1, last
}

// calendarDay reads "March 3", "3rd of March 2027", "the 3rd" or "March", as the
// next such day. A month alone means its first day, or with end its last.
func calendarDay(s tokens, now time.Time, end bool) (int, time.Time) {
	var year, day, n int
	var month time.Month
	ordinal := false
	for ; n < min(len(s), 4); n++ {
		text := strings.ToLower(s[n].text)
		digits := strings.TrimRight(text, "stndrh")
		if number, err := strconv.Atoi(digits); err == nil && number >= 2000 && number < 2200 {
			year = number
		} else if err == nil && day == 0 && number >= 1 && number <= 31 {
			day, ordinal = number, digits != text
		} else if m := monthNamed(text); m != 0 {
			month = m
		} else if text != "of" && (text != "," || !s.at(n+1).is(numberForm)) {
			break
		}
	}
	if month == 0 && !ordinal {
		return 0, time.Time{}
	}
	years, months := 1, 0
	if month == 0 {
		month, years, months = now.Month(), 0, 1
	}
	on := func(year int, month time.Month) time.Time {
		last := time.Date(year, month+1, 0, 0, 0, 0, 0, now.Location())
		if day == 0 && end {
			return last
		}
		return last.AddDate(0, 0, min(max(day, 1), last.Day())-last.Day())
	}
	if year != 0 {
		return n, on(year, month)
	}
	if last := on(now.Year(), month); last.YearDay() >= now.YearDay() {
		return n, last
	}
	return n, on(now.Year()+years, month+time.Month(months))
}

func monthNamed(text string) time.Month {
	for month := time.January; month <= time.December; month++ {
		if abbreviates(text, month.String()) {
			return month
		}
	}
	return 0
}

func abbreviates(text, name string) bool { return len(text) >= 3 && hasPrefixFold(name, text) }

// duration reads what follows "for": "this sprint", "the rest of the week" or
// "the next two weeks". A bare "for 30 days" is more often a product's setting.
func duration(s tokens, now time.Time) (int, time.Time) {
	i := 0
	for oneOf(s.at(i).text, "the", "rest", "remainder", "of", "this", "current") {
		i++
	}
	if s.at(i).text != "next" {
		if i == 0 || s.at(i).text == "day" && i < 3 {
			return 0, time.Time{}
		}
		return i + 1, periodEnd(s.at(i).text, now)
	}
	i++
	count, err := strconv.Atoi(s.at(i).text)
	if err != nil {
		count = counts[s.at(i).text]
	}
	if count > 0 {
		i++
		if s.at(i).text == "of" {
			i++
		}
	}
	count = min(max(count, 1), 366)
	switch strings.TrimSuffix(s.at(i).text, "s") {
	case "day":
		return i + 1, now.AddDate(0, 0, count)
	case "week":
		return i + 1, now.AddDate(0, 0, 7*count)
	case "sprint":
		return i + 1, now.AddDate(0, 0, sprintDays*count)
	case "month":
		return i + 1, now.AddDate(0, count, 0)
	}
	return 0, time.Time{}
}

var counts = map[string]int{"two": 2, "couple": 2, "three": 3, "few": 3, "four": 4, "five": 5, "six": 6, "ten": 10}

// periodEnd returns the last day of the named period that holds now, or zero.
func periodEnd(period string, now time.Time) time.Time {
	endOf := func(month time.Month) time.Time { return time.Date(now.Year(), month+1, 0, 0, 0, 0, 0, now.Location()) }
	switch period {
	case "day", "today", "tonight":
		return now
	case "week", "weekend":
		return now.AddDate(0, 0, int(7-now.Weekday())%7)
	case "sprint", "iteration":
		return now.AddDate(0, 0, sprintDays)
	case "month":
		return endOf(now.Month())
	case "quarter":
		return endOf((now.Month() + 2) / 3 * 3)
	case "year":
		return endOf(time.December)
	}
	return time.Time{}
}
