package plain_test

import (
	"fmt"
	"strings"

	"github.com/sluice/sluice/internal/plain"
)

func Example() {
	fmt.Println(plain.OneLine("two\r\n\x1b[31m lines "))
	fmt.Println(plain.List(strings.Split("abcdefghij", "")))
	fmt.Println(plain.Start("déjà vu", 4), plain.End("déjà vu", 4), plain.End("vu", 4))
	// Output:
	// two lines
	// a, b, c, d, e, f, g, h and 2 more
	// déjà… …à vu vu
}
