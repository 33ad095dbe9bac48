package contextrepo_test

import (
	"fmt"
	"log"

	"github.com/sluice/sluice/internal/contextrepo"
)

func ExampleManifest() {
	m, err := contextrepo.ParseManifest("context.json", `{"alwaysLoad": ["core/"], "load_by_task": {"coding": {"files": ["a.md"]}}}`)
	if err != nil {
		log.Fatal(err)
	}
	if err := m.Add("b.md", []string{"code", "coding"}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Always(), m.Tasks(), m.Lists("core/role.md"))
	// Output: [core/] [{coding [a.md b.md]}] true
}
