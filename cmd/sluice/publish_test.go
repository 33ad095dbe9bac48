package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

func init() {
	scriptCommands["publish-pad"] = cmdPublishPad
	scriptCommands["publish-utf16"] = cmdPublishUTF16
}

// publish-pad FILE before|after puts 40 KB of text at one end of a file.
func cmdPublishPad(ts *testscript.TestScript, _ bool, args []string) {
	text, padding := ts.ReadFile(args[0]), strings.Repeat("A line of notes.\n\n", 2300)
	if args[1] == "before" {
		text, padding = padding, text
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text+padding), 0o600))
}

// publish-utf16 FILE saves a file as UTF-16.
func cmdPublishUTF16(ts *testscript.TestScript, _ bool, args []string) {
	text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ts.ReadFile(args[0]))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
}
