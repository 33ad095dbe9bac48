package ingest

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func TestSavedAnotherWay(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return encoded
		}
	}
	ways := map[string]func(string) string{
		"BOM":               func(text string) string { return "\ufeff" + text },
		"UTF-16LE":          utf16(unicode.LittleEndian),
		"UTF-16BE":          utf16(unicode.BigEndian),
		"CRLF":              func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"blank lines first": func(text string) string { return "\n \n" + text },
		"no last line end":  func(text string) string { return strings.TrimRight(text, "\n") },
	}
	trimmed := func(events []Event) []Event {
		events = said(events)
		for i := range events {
			events[i].Text = strings.TrimSpace(events[i].Text)
		}
		return events
	}
	for name, save := range ways {
		t.Run(name, func(t *testing.T) {
			for _, clean := range recorded(t, "copilot/1.0.102-*", "captures/*", "agents/*") {
				events := mustRead(t, save(clean))
				if got, want := trimmed(events), trimmed(mustRead(t, clean)); !reflect.DeepEqual(got, want) || len(ofKind(events, Damage)) > 0 {
					t.Fatalf("got %v\nwant %v", events, want)
				}
			}
		})
	}
}

func TestTimestamps(t *testing.T) {
	want := time.Date(2026, 7, 3, 11, 1, 45, 0, time.UTC)
	for _, text := range []string{
		"2026-07-03T11:01:45Z", "2026-07-03T13:01:45+02:00", "2026-07-03 11:01:45", "2026-07-03T11:01:45",
		"2026/07/03 11:01:45", "Fri, 03 Jul 2026 11:01:45 GMT", "1783076505", "1783076505000",
	} {
		if got, err := parseTime(text); err != nil || !got.Equal(want) {
			t.Errorf("parseTime(%q) = %v, %v", text, got, err)
		}
	}
	for text, cause := range map[string]string{
		"03/07/2026 11:01:45": "either way round", "03.07.2026": "either way round", "soon": "not a date", "9999-12-31T23:59:59-10:00": "not a date",
		"":                        "not a date",
		"2026-07-03 04:01:45 XYZ": "time zone",
	} {
		if _, err := parseTime(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("parseTime(%q) gives the error %v, want %q", text, err, cause)
		}
	}
}

func TestOtherFilesAreNoLogs(t *testing.T) {
	for _, text := range []string{
		`{"some":"other tool"}`, "# Notes\n", "prompt: hello\n", "---\ntitle: x\n---\n", "\x00\x01",
		`{"display":"a prompt list","sessionId":"s1"}`,
	} {
		if _, err := readAll(strings.NewReader(text)); !errors.Is(err, ErrUnknownFormat) || IsLog([]byte(text)) {
			t.Errorf("%q gives the error %v", text, err)
		}
	}
	for _, log := range recorded(t, "copilot/1.0.60-*", "agents/*") {
		if !IsLog([]byte(log)) {
			t.Errorf("not known as a log: %.100s", log)
		}
	}
}

func TestAReadErrorEndsTheEvents(t *testing.T) {
	if _, err := readAll(iotest.TimeoutReader(strings.NewReader(copilotStart))); !errors.Is(err, iotest.ErrTimeout) {
		t.Errorf("the error is %v", err)
	}
}

func TestEventsOutliveTheBuffer(t *testing.T) {
	for _, log := range recorded(t, "copilot/1.0.102-*", "agents/*") {
		events := mustRead(t, log)
		mustRead(t, copilotStart, strings.Repeat("#", firstBuffer))
		if !reflect.DeepEqual(events, mustRead(t, "", log, strings.Repeat(" ", firstBuffer))) {
			t.Fatalf("events changed when the buffer was used again: %v", events)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for name, pattern := range map[string]string{"copilot": "copilot/*", "claude": "agents/claude-*", "codex": "agents/codex-0[12579]*"} {
		b.Run(name, func(b *testing.B) {
			log := strings.Join(recorded(b, pattern), "")
			log = strings.Repeat(log, 1+4<<20/len(log))
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				for range NewReader(strings.NewReader(log)).Events() {
					continue
				}
			}
		})
	}
}

func BenchmarkLongToolOutput(b *testing.B) {
	const size = 256 << 20
	b.SetBytes(size)
	for b.Loop() {
		if _, err := readAll(longLine(toolOutput, size, `"}}}`+"\n")); err != nil {
			b.Fatal(err)
		}
	}
}
