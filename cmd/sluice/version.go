package main

import (
	"fmt"
	"os"
	"runtime/debug"
)

// release is set by the Makefile.
var release string

// version is the release, else what the Go toolchain recorded, else "devel".
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// build tells two binaries apart even when they have one version, as those
// built from a changing work tree do.
func build() string {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return version()
	}
	return fmt.Sprint(version(), info.Size(), info.ModTime().UnixNano())
}
