package redact_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/sluice/sluice/redact"
)

func Example() {
	scanner, err := redact.New(nil)
	if err != nil {
		log.Fatal(err)
	}
	value := strings.Repeat("q7Z", 4)
	masked, findings, err := scanner.Redact("It fails.\nThe password is "+value+".", "I tried "+value+" twice.")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Join(masked, "\n"))
	fmt.Printf("%+v\n", findings)
	// Output:
	// It fails.
	// The password is [redacted:stated-credential].
	// I tried [redacted:stated-credential] twice.
	// [{Rule:stated-credential Field:0 Line:2 Personal:false} {Rule:stated-credential Field:1 Line:1 Personal:false}]
}

func ExampleClean() {
	fmt.Printf("%q\n", redact.Clean("\x1b[31mred\x1b[0m\r\nzero\u200bwidth"))
	// Output: "red\nzerowidth"
}
