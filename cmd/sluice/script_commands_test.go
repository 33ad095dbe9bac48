package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func init() {
	scriptCommands["status"] = cmdStatus
	scriptCommands["session"] = cmdSession
	scriptCommands["secret"] = cmdSecret
	scriptCommands["json"] = cmdJSON
	scriptCommands["jsonenv"] = cmdJSONEnv
	scriptCommands["tree"] = cmdTree
	scriptCommands["cat"] = cmdCat
}

// status CODE PROGRAM ARG... runs a program and requires that exit code.
func cmdStatus(ts *testscript.TestScript, _ bool, args []string) {
	err, code := ts.Exec(args[1], args[2:]...), 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// session DIR ID REPOSITORY DAYS_AGO PROMPT... writes DIR/ID/events.jsonl, a
// Copilot log in which each prompt gets a reply. A prompt that starts with "$ "
// is a shell command instead, and \n is a line break.
func cmdSession(ts *testscript.TestScript, _ bool, args []string) {
	days, err := strconv.Atoi(args[3])
	ts.Check(err)
	start := time.Now().AddDate(0, 0, -days).Truncate(time.Hour)
	prompts := make([]string, len(args[4:]))
	for i, prompt := range args[4:] {
		prompts[i] = strings.ReplaceAll(prompt, `\n`, "\n")
	}
	ts.Check(writeSession(ts.MkAbs(args[0]), args[1], args[2], start, prompts...))
}

func writeSession(dir, id, repository string, start time.Time, prompts ...string) error {
	var log strings.Builder
	serial := 0
	event := func(kind, data string) {
		serial++
		fmt.Fprintf(&log, `{"type":%q,"data":%s,"id":"%s-%d","timestamp":%q}`+"\n",
			kind, data, id, serial, start.Add(time.Duration(serial)*time.Second).UTC().Format(time.RFC3339))
	}
	event("session.start", fmt.Sprintf(`{"sessionId":%s,"producer":"copilot-agent","startTime":%q,"context":`+
		`{"cwd":"/nowhere","gitRoot":"/nowhere","repository":%s,"branch":"main","headCommit":%q}}`,
		jsonString(id), start.UTC().Format(time.RFC3339), jsonString(repository), strings.Repeat("3f2a9c1d", 5)))
	for _, prompt := range prompts {
		if command, ok := strings.CutPrefix(prompt, "$ "); ok {
			event("tool.execution_start", `{"toolCallId":"c","toolName":"bash","arguments":{"command":`+jsonString(command)+`}}`)
			event("tool.execution_complete", `{"toolCallId":"c","success":true,"result":{"content":"ok"}}`)
			continue
		}
		event("user.message", `{"content":`+jsonString(prompt)+`}`)
		event("assistant.message", `{"content":"Done."}`)
	}
	if err := os.MkdirAll(filepath.Join(dir, id), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, id, "events.jsonl"), []byte(log.String()), 0o600)
}

func jsonString(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

// secret NAME sets the variable NAME to a made-up GitHub token.
func cmdSecret(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], fakeToken(args[0]))
}

func fakeToken(seed string) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed))))
	token := []byte("ghp_")
	for range 36 {
		token = append(token, alphabet[random.IntN(len(alphabet))])
	}
	return string(token)
}

// json PATH WANT requires that the gjson PATH in the last stdout has that value.
func cmdJSON(ts *testscript.TestScript, neg bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: json PATH WANT; quote a path that holds #")
	}
	if got := gjson.Get(ts.ReadFile("stdout"), args[0]).String(); (got == args[1]) == neg {
		ts.Fatalf("%s is %q, against %q", args[0], got, args[1])
	}
}

// jsonenv NAME PATH sets a variable from the gjson PATH in the last stdout.
func cmdJSONEnv(ts *testscript.TestScript, _ bool, args []string) {
	value := gjson.Get(ts.ReadFile("stdout"), args[1])
	if !value.Exists() {
		ts.Fatalf("no %s in stdout", args[1])
	}
	ts.Setenv(args[0], value.String())
}

// tree DIR prints the hash and name of every file under DIR, outside .git.
func cmdTree(ts *testscript.TestScript, _ bool, args []string) {
	eachFile(ts, args[0], func(name string, data []byte) {
		fmt.Fprintf(ts.Stdout(), "%.6x %s\n", sha256.Sum256(data), name)
	})
}

// cat DIR prints the name and content of every file under DIR, outside .git.
func cmdCat(ts *testscript.TestScript, _ bool, args []string) {
	eachFile(ts, args[0], func(name string, data []byte) {
		fmt.Fprintf(ts.Stdout(), "==> %s\n%s", name, data)
	})
}

func eachFile(ts *testscript.TestScript, dir string, visit func(name string, data []byte)) {
	fmt.Fprint(ts.Stdout()) // an empty folder must still replace the last output
	files := os.DirFS(ts.MkAbs(dir))
	ts.Check(fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.Name() == ".git" && d.IsDir() {
			return fs.SkipDir
		}
		if err != nil || !d.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		visit(name, data)
		return err
	}))
}
