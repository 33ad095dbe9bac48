package connect

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Program returns a lasting path to this program: the one on PATH if that
// leads here, since a package manager's link outlives its target.
func Program() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	if onPath, err := exec.LookPath("sluice"); err == nil && filepath.IsAbs(onPath) {
		self, _ := os.Stat(program)
		if other, err := os.Stat(onPath); err == nil && os.SameFile(self, other) {
			return onPath, nil
		}
	}
	if strings.Contains(filepath.ToSlash(program), "/go-build") {
		return "", errors.New("`go run` makes a temporary program, which a hook cannot rely on; run `make install` first")
	}
	return program, nil
}
