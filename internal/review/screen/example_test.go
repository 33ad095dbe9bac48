package screen_test

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/sluice/sluice/internal/review/reviewtest"
	"github.com/sluice/sluice/internal/review/screen"
)

func Example() {
	reviewer, remove := reviewtest.Scratch("Always use pnpm.")
	defer remove()

	s := screen.New(context.Background(), reviewer, reviewtest.Must(reviewer.Queue(1)))
	err := s.Run(strings.NewReader("aq"), io.Discard)
	fmt.Println(s.Tally(), err)
	// Output: 0 waiting, 1 approved <nil>
}
