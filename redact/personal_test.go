package redact

import (
	"fmt"
	"strings"
	"testing"
)

func TestPersonalData(t *testing.T) {
	s, err := new(Scanner).WithPersonal("/home/dev/", "email", "phone", "home")
	if err != nil {
		t.Fatal(err)
	}
	// Braces mark what must be masked.
	for _, example := range []string{
		"write to {first.last+ci@mail.example.co.uk}.", "<{zoë@example.org}>", "?to={ops%40example.com}&a=1",
		"git@example.com:acme/api.git, logo@2x.png, react@18.2.0, @types/node, actions/checkout@v4",
		"{+44 20 7946 0958} or {+1 (202) 555-0143}, {(202) 555-0143}, {202-555-0143}, {+12025550143}", "phone: {2025550143}", "{020 7946 0958}",
		"at 2026-01-02 10:11:12 +0100, 192.168.100.1, pid 2025550143, +12.3456789, v1.202.555.0143",
		"/home/{ops}/a and /Users/{ops.two}.", `C:\Users\{Ops Two}\a`, `"C:\\Users\\{ops}\\a"`, "/mnt/c/Users/{ops}", "file:///home/{ops}",
		"/home/dev/a, /Users/Shared, GET /users/42, src/home/index.ts, /home/$USER",
	} {
		want := strings.NewReplacer("{", "\x00", "}", "\x00").Replace(example)
		parts := strings.Split(want, "\x00")
		masked, findings := mustRedact(t, s, strings.Join(parts, ""))
		if len(findings) != len(parts)/2 {
			t.Errorf("%q became %q", example, masked[0])
			continue
		}
		for i, f := range findings {
			if parts[2*i+1] = maskOpen + f.Rule + maskClose; !f.Personal {
				t.Errorf("%q: %s is not personal", example, f.Rule)
			}
		}
		if masked[0] != strings.Join(parts, "") {
			t.Errorf("%q became %q", example, masked[0])
		}
	}
	if _, findings := mustRedact(t, s, fill("postgres://app:<alnum:16>@db.example.com/a")); len(findings) != 1 || findings[0].Personal {
		t.Errorf("a password that reads as an address gave %v", findings)
	}
	if s.Fingerprint() == new(Scanner).Fingerprint() {
		t.Error("the fingerprint ignores the choice")
	}
	if _, err := s.WithPersonal("", "mail"); err == nil {
		t.Error("an unknown kind was accepted")
	}
}

func TestCollectedValuesAreMaskedInOtherText(t *testing.T) {
	s := new(Scanner).Collecting()
	mustRedact(t, s, "SMTP_PASS"+"=sunflower")
	if s.Collected() {
		t.Error("a plain word was collected")
	}
	value := fill("<password:14>")
	mustRedact(t, s, "the password is "+value)
	masked, findings, err := s.RedactCollected("a sunflower", "one\ntry "+value+" now")
	want := Finding{Rule: "stated-credential", Field: 1, Line: 2}
	if err != nil || len(findings) != 1 || findings[0] != want || masked[0] != "a sunflower" || masked[1] != "one\ntry [redacted:stated-credential] now" {
		t.Errorf("got %q, %v, %v", masked, findings, err)
	}
	if _, findings := mustRedact(t, s.WithCollected(), "try "+value, fill("ghp_<alnum:36>")); len(findings) != 2 {
		t.Errorf("WithCollected found %v", findings)
	}
	for _, verb := range []string{"%v", "%+v", "%#v", "%s"} {
		if strings.Contains(fmt.Sprintf(verb, s), value) {
			t.Errorf("%s prints a value", verb)
		}
	}
}
