package hook

import (
	"os"
	"os/exec"
	"path/filepath"
)

// ErrorLog is the name of the file, among a store's caches, that holds the stderr of the last detached run.
const ErrorLog = "hook.log"

// Detach starts a program that outlives the hook and the agent, and shares no
// stream with them. Its stderr goes to [ErrorLog] in logDir, if that can be made.
func Detach(logDir, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.SysProcAttr = detached()
	if logDir != "" && os.MkdirAll(logDir, 0o700) == nil {
		if log, err := os.OpenFile(filepath.Join(logDir, ErrorLog), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err == nil {
			defer log.Close()
			cmd.Stderr = log
		}
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
