package contextkit

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	markerName   = ".context-kit-projection.json"
	markerSchema = "context-kit/memory-provider-projection-v1"
	// reviewedOnlyName marks an index that was built from [Record.reviewed]. Context-kit
	// indexes whole records, and refuses a marker with a key that it does not know.
	reviewedOnlyName = ".sluice-reviewed-only"
)

// projection identifies what a provider's index was built from.
type projection struct {
	Schema     string `json:"schema"`
	Project    string `json:"project"`
	ProjectKey string `json:"project_key"`
	// Active is a hash of the active records, and History one of every record and event.
	Active  string `json:"projection_hash"`
	History string `json:"ledger_hash"`
}

// marker is the file in an index that holds its projection.
type marker struct {
	projection
	ProviderVersion string `json:"provider_version"`
	AppliedAt       string `json:"applied_at"`
}

func (p Project) projection(active []Record) (projection, error) {
	sum := sha256.New()
	for _, r := range active {
		fmt.Fprintf(sum, "%s\x00%s\n", r.ID, r.hash)
	}
	history, err := p.historyHash()
	return projection{markerSchema, p.Name, p.Key, hex.EncodeToString(sum.Sum(nil)), history}, err
}

func (p Project) historyHash() (string, error) {
	paths, err := list(p.path(recordsFolder), "", ".md")
	if err != nil {
		return "", err
	}
	err = filepath.WalkDir(p.path(statesFolder), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err == nil && entry.IsDir() && entry.Name() == lockName:
			return fs.SkipDir
		case strings.HasSuffix(path, ".json"):
			paths = append(paths, path)
		}
		return err
	})
	slices.Sort(paths)
	sum := sha256.New()
	for _, path := range paths {
		hash, _ := hashFile(path) // an unreadable file makes its record invalid, and counts here by its name
		raw, _ := hex.DecodeString(hash)
		fmt.Fprintf(sum, "%s\x00%s\n", strings.TrimPrefix(path, p.Dir+string(os.PathSeparator)), raw)
	}
	return hex.EncodeToString(sum.Sum(nil)), err
}

// reconciled reports whether the provider's index was built from the records and events as they are now.
func (p Project) reconciled(active []Record) bool {
	saved, err := readJSON[marker](filepath.Join(p.indexDir(), markerName))
	if err != nil {
		return false
	}
	now, err := p.projection(active)
	return err == nil && saved.projection == now
}
