package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sluice/sluice/redact"
)

// Tests build their fake secrets at run time, so that no scanner has cause to flag this repository.
func TestTheRepositoryPassesItsOwnScan(t *testing.T) {
	scanner, err := redact.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	root, scanned := os.DirFS("../.."), 0
	err = fs.WalkDir(root, ".", func(name string, d fs.DirEntry, err error) error {
		if slices.Contains([]string{".git", ".tools", "dist"}, name) && d.IsDir() {
			return fs.SkipDir
		}
		if err != nil || d.IsDir() || slices.Contains([]string{"", ".exe", ".test", ".prof", ".zst", ".fail"}, filepath.Ext(name)) {
			return err
		}
		data, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		_, findings, err := scanner.Redact(redact.Clean(string(data)))
		for _, f := range findings {
			t.Errorf("%s:%d: %s", name, f.Line, f.Rule)
		}
		scanned++
		return err
	})
	if err != nil || scanned < 100 {
		t.Errorf("%d files were scanned: %v", scanned, err)
	}
}
