package jsonedit_test

import (
	"fmt"

	"github.com/sluice/sluice/internal/jsonedit"
)

func Example() {
	text := "{\n\t\"files\": [\"a\"]\n}"
	text = jsonedit.Parse(text).Member("files").Insert(text, `"b"`)
	text = jsonedit.Parse(text).Insert(text, `"tier": "work"`)
	fmt.Println(jsonedit.Parse(text).Member("files").Delete(text, 0))
	// Output:
	// {
	// 	"files": ["b"],
	// 	"tier": "work"
	// }
}
