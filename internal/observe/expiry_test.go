package observe

import (
	"testing"
	"time"
)

func TestExpiry(t *testing.T) {
	for phrase, want := range map[string]string{
		"until Friday":                  "2027-03-12",
		"till fri":                      "2027-03-12",
		"until Wednesday":               "2027-03-10",
		"until Monday":                  "2027-03-15",
		"until next Monday":             "2027-03-15",
		"until next Friday":             "2027-03-19",
		"until tomorrow":                "2027-03-11",
		"until 2027-06-15":              "2027-06-15",
		"until April 2nd":               "2027-04-02",
		"until Jan 15":                  "2028-01-15",
		"until 5 May 2029":              "2029-05-05",
		"until May 5, 2029":             "2029-05-05",
		"until the 3rd":                 "2027-04-03",
		"until June":                    "2027-06-01",
		"until the end of June":         "2027-06-30",
		"till the end of the month":     "2027-03-31",
		"until the end of next month":   "2027-04-30",
		"until next week":               "2027-03-14",
		"through the end of the year":   "2027-12-31",
		"this week":                     "2027-03-14",
		"this quarter":                  "2027-03-31",
		"for this sprint":               "2027-03-24",
		"for the rest of the day":       "2027-03-10",
		"for the next two weeks":        "2027-03-24",
		"for the next 3 days":           "2027-03-13",
		"today":                         "2027-03-10",
		"until the pipeline is green":   "",
		"until 3 reviewers have agreed": "",
		"for 30 days":                   "",
		"through a proxy":               "",
	} {
		found := said("Never deploy to production " + phrase + ".")
		if len(found) != 1 || found[0].Weak || found[0].Expires != want {
			t.Errorf("%s: got %+v, want one rule that expires on %q", phrase, found, want)
		}
	}
}

func TestExpiryIsCountedWhereTheTurnWasSaid(t *testing.T) {
	sundayNight := time.Date(2027, time.March, 14, 23, 0, 0, 0, time.UTC)
	for want, now := range map[string]time.Time{
		"2027-03-14": sundayNight,
		"2027-03-21": sundayNight.In(time.FixedZone("", 9*60*60)),
		"":           {},
	} {
		found := stated(Session{Turns: []Turn{{Text: "don't tag releases this week", Time: now}}})
		if len(found) != 1 || found[0].Expires != want {
			t.Errorf("at %v: got %+v, want expiry %q", now, found, want)
		}
	}
}
