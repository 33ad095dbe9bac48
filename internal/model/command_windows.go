package model

import (
	"os/exec"
	"strconv"
)

// cancelWithChildren makes cancellation end the program's whole process tree.
// An agent's CLI is often a launcher, whose child would go on spending tokens.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}
