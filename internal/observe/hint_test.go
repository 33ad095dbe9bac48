package observe

import "testing"

func TestAsOrder(t *testing.T) {
	for complaint, want := range map[string]string{
		"why are we vendoring fonts again": "stop vendoring fonts",
		"u keep renaming my branches":      "stop renaming my branches",
		"why did you edit the lock file":   "do not edit the lock file",
		"I didn't ask for a summary":       "no summary",
		"you missed the changelog":         "don't forget the changelog",
		"why aren't you signing tags":      "keep signing tags",
		"I'll restart the server":          "let me restart the server",
		// These ask for nothing, or cannot be turned into an order.
		"you haven't signed the tag":    "",
		"should we sign the tag":        "",
		"why do you think it is slow":   "",
		"I'll be back in an hour":       "",
		"you keep the older of the two": "",
		"you forgot":                    "",
	} {
		if got := AsOrder(complaint); got != want {
			t.Errorf("%q gave %q, want %q", complaint, got, want)
		}
	}
}
