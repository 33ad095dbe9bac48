package disk_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/sluice/sluice/internal/disk"
)

func ExampleCause() {
	fmt.Println(disk.Cause(&os.PathError{Op: "open", Path: "a/name", Err: os.ErrPermission}))
	// Output: permission denied
}

func TestReplaceWritesThroughALink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := disk.Replace(target, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	if err := disk.Replace(link, []byte("new"), 0o600); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(target)
	if entries, _ := os.ReadDir(dir); string(data) != "new" || len(entries) != 2 {
		t.Errorf("the target holds %q, and the folder %v", data, entries)
	}
}

func TestExpandHome(t *testing.T) {
	for path, want := range map[string]string{"~": "/h", "~/a/b": "/h/a/b", `~\a\b`: "/h/a/b", "~dev/a": "~dev/a", "a/~": "a/~"} {
		if got := filepath.ToSlash(disk.ExpandHome(path, "/h")); got != want || disk.ExpandHome(path, "") != path {
			t.Errorf("%q is %q, want %q", path, got, want)
		}
	}
}
