package syncrepo

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// passedFile, in git's folder, names the last commit whose files all passed the
// check. It is a cache: without it, a sync scans every file.
const passedFile = "sluice-passed"

// passedRecord ties a commit to the program and the secret rules that passed it.
func (s *syncer) passedRecord(commit string) string {
	return fmt.Sprintf("%s %x\n", commit, sha256.Sum256([]byte(commit+"\x00"+s.ws.Build+"\x00"+s.checker.scanner.Fingerprint())))
}

// lastPassed returns the commit whose files need no scan, or "".
func (s *syncer) lastPassed(ctx context.Context) string {
	data, _ := os.ReadFile(filepath.Join(s.repo.gitDir, passedFile))
	if commit, _, _ := strings.Cut(string(data), " "); string(data) == s.passedRecord(commit) {
		return s.repo.commit(ctx, commit)
	}
	return ""
}

// recordPassed notes HEAD if the last check, which must have covered its files, passed them all.
func (s *syncer) recordPassed(ctx context.Context) {
	if s.report.filesPassed {
		_ = os.WriteFile(filepath.Join(s.repo.gitDir, passedFile), []byte(s.passedRecord(s.repo.commit(ctx, "HEAD"))), 0o600)
	}
}
