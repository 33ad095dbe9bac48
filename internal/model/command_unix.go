//go:build unix

package model

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren makes cancellation end the program's whole process group.
// An agent's CLI is often a launcher, whose child would go on spending tokens.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
