package contextrepo

import "testing"

func TestMayReadRule(t *testing.T) {
	for _, c := range []struct {
		caller      Tier
		tier, about string
		want        bool
	}{
		{Public, "", "", true},
		{Work, "work", "Me", true},
		{Work, "private", "", false},
		{Work, "worker", "", false},
		{Private, "public", "parents", false},
		{Private, "", "?", false},
	} {
		if got := c.caller.MayReadRule(c.tier, c.about); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
