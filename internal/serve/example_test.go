package serve_test

import (
	"fmt"
	"os"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/serve"
)

func ExampleTokens() {
	dir, _ := os.MkdirTemp("", "tokens")
	defer func() { _ = os.RemoveAll(dir) }()
	tokens := serve.Tokens{Dir: dir}
	token, err := tokens.Create(serve.Caller{Name: "editor", Tier: contextrepo.Work})
	if err != nil {
		panic(err)
	}
	caller, ok := tokens.Authenticate(token)
	fmt.Println(caller.Name, caller.Tier, ok)

	_ = tokens.Revoke("editor")
	_, ok = tokens.Authenticate(token)
	fmt.Println(ok)
	// Output:
	// editor work true
	// false
}
