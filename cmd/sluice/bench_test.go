package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// BenchmarkBatch times the whole process on generated logs, beside plain SHA-256
// of the same bytes on as many cores.
func BenchmarkBatch(b *testing.B) {
	const logs, size = 100, 4 << 20
	s := newSandbox(b)
	// The test binary carries the test libraries, and starts more slowly.
	binary := filepath.Join(b.TempDir(), "sluice.exe")
	s.check(exec.Command("go", "build", "-o", binary, ".").Run())
	paths := make([]string, logs)
	for i := range paths {
		paths[i] = filepath.Join(s.logs, fmt.Sprint("s", i), "events.jsonl")
		s.check(writeWorkingSession(paths[i], i, size))
	}

	var floor time.Duration
	timed := func(name string, run func() error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(logs * size)
			for b.Loop() {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
			each := b.Elapsed() / time.Duration(b.N)
			floor = cmp.Or(floor, each)
			b.ReportMetric(float64(each)/float64(floor), "x-sha256")
		})
	}
	timed("sha256", func() error { return hashAll(paths) })
	timed("cold", func() error { return s.command(binary, "propose", s.logs, "--redact").Run() })
	write := func() error { return s.command(binary, "propose", s.logs, "--redact", "--write").Run() }
	s.check(write())
	timed("rerun", write)
}

func hashAll(paths []string) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, path := range paths {
		group.Go(func() error {
			file, err := os.Open(path)
			if err != nil {
				return err
			}
			defer file.Close()
			_, err = io.Copy(sha256.New(), file)
			return err
		})
	}
	return group.Wait()
}

// writeWorkingSession writes a Copilot log in which, as in real work, tool
// output and hooks are most of the bytes and conversation about one in a hundred.
func writeWorkingSession(path string, seed, size int) error {
	random := rand.New(rand.NewPCG(1, uint64(seed)))
	words := strings.Fields("the a to of and is it we with when handler request retry test build file config cache error key token auth `make`")
	prose := func(n int) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		return strings.Join(picked, " ") + "."
	}
	var log bytes.Buffer
	event := func(kind, data string) {
		fmt.Fprintf(&log, `{"type":%q,"data":%s,"id":"%d-%d","timestamp":"2026-07-13T11:00:00.000Z"}`+"\n", kind, data, seed, log.Len())
	}
	event("session.start", fmt.Sprintf(`{"sessionId":"s%d","context":{"repository":"acme/api","branch":"main","headCommit":"3f2a9c1"}}`, seed))
	for log.Len() < size {
		event("user.message", fmt.Sprintf(`{"content":%q}`, prose(50)))
		for range 15 {
			output := fmt.Sprintf(`{"content":%q}`, strings.Repeat("\tif err := load(\""+prose(2)+"\"); err != nil {\n", 20+random.IntN(200)))
			event("assistant.message", fmt.Sprintf(`{"content":%q,"reasoningText":%q}`, prose(40)[:random.IntN(2)*100], prose(200)))
			event("tool.execution_start", `{"toolCallId":"c","toolName":"bash","arguments":{"command":"go test ./..."}}`)
			event("hook.start", `{"hookType":"postToolUse","input":`+output+`}`)
			event("tool.execution_complete", `{"toolCallId":"c","success":true,"result":`+output+`}`)
		}
		event("assistant.message", fmt.Sprintf(`{"content":%q}`, prose(250)))
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, log.Bytes(), 0o600))
}
