package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	// progressDelay keeps the bar from flashing by on a short run.
	progressDelay = 400 * time.Millisecond
	// progressInterval is the time between lines, where no bar can be drawn.
	progressInterval = 10 * time.Second
)

// progressBar shows how far long work has come. It is safe for concurrent use.
type progressBar struct {
	out             io.Writer
	what            string
	terminal, bytes bool

	mu   sync.Mutex
	done int64
	// shown is when the work began, or the last line was printed.
	shown time.Time
	bar   *progressbar.ProgressBar
}

// newCountBar counts items. Without a terminal, it prints a line now and then.
func (a *app) newCountBar(what string) *progressBar {
	return &progressBar{out: a.stderr, what: what, terminal: isTerminal(a.stderr) && a.getenv("TERM") != "dumb", shown: time.Now()}
}

// newByteBar counts bytes. Without a terminal it is silent, as a scheduled job should be.
func (a *app) newByteBar(what string) *progressBar {
	p := a.newCountBar(what)
	p.bytes = true
	return p
}

// add notes that n more of the total are done.
func (p *progressBar) add(n, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done += n
	waited := time.Since(p.shown)
	if p.bar == nil && p.terminal && total > 0 && waited > progressDelay {
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(p.what),
			progressbar.OptionShowBytes(p.bytes), progressbar.OptionShowCount(), progressbar.OptionSetWidth(15),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	if p.bar != nil {
		_ = p.bar.Set64(p.done) // a bar that cannot be drawn costs nothing
	} else if !p.bytes && waited > progressInterval {
		p.shown = time.Now()
		fmt.Fprintf(p.out, "sluice: %s: %d of %d\n", p.what, p.done, total)
	}
}

func (p *progressBar) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
