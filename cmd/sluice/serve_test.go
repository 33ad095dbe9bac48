package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["broker"] = cmdBroker
	scriptCommands["request"] = cmdRequest
	scriptCommands["stdoutenv"] = cmdStdoutEnv
}

// broker ARG... runs `sluice serve` on a free port, which it puts in $BROKER, with
// its stderr in broker.err. When the script ends, an interrupt must stop it cleanly.
func cmdBroker(ts *testscript.TestScript, _ bool, args []string) {
	cmd := exec.Command("sluice", append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Dir, cmd.Env = ts.MkAbs("."), scratchEnv(ts.Getenv("HOME"))
	stderr, err := os.Create(ts.MkAbs("broker.err"))
	ts.Check(err)
	defer stderr.Close()
	cmd.Stderr = stderr
	stdout, err := cmd.StdoutPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	ts.Defer(func() {
		if runtime.GOOS == "windows" {
			_, _ = cmd.Process.Kill(), cmd.Wait() // there is no interrupt to send
			return
		}
		ts.Check(cmd.Process.Signal(os.Interrupt))
		ts.Check(cmd.Wait())
	})
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	url, ok := strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	if !ok {
		ts.Fatalf("the broker did not start: %s", ts.ReadFile("broker.err"))
	}
	ts.Setenv("BROKER", url)
}

// request STATUS TOKEN PATH gets a path from $BROKER, requires that status, and prints the body.
func cmdRequest(ts *testscript.TestScript, _ bool, args []string) {
	request, err := http.NewRequest(http.MethodGet, ts.Getenv("BROKER")+args[2], nil)
	ts.Check(err)
	request.Header.Set("Authorization", "Bearer "+args[1])
	response, err := http.DefaultClient.Do(request)
	ts.Check(err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	ts.Check(err)
	if strconv.Itoa(response.StatusCode) != args[0] {
		ts.Fatalf("status %d, want %s: %s", response.StatusCode, args[0], body)
	}
	fmt.Fprintf(ts.Stdout(), "%s", body)
}

// stdoutenv NAME sets a variable to the last stdout, without its line end.
func cmdStdoutEnv(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}
