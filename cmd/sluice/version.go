package main

import "runtime/debug"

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
