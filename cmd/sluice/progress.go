package main

import (
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progressDelay keeps the bar from flashing by on a short run.
const progressDelay = 400 * time.Millisecond

// progressBar shows the bytes read, on a terminal, once a run has proved long.
type progressBar struct {
	// out is nil if there is no terminal.
	out   io.Writer
	start time.Time

	mu   sync.Mutex
	read int64
	bar  *progressbar.ProgressBar
}

func (a *app) newProgressBar() *progressBar {
	if !isTerminal(a.stderr) || a.getenv("TERM") == "dumb" {
		return &progressBar{}
	}
	return &progressBar{out: a.stderr, start: time.Now()}
}

func (p *progressBar) add(read, total int64) {
	if p.out == nil || total == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.read += read
	if p.bar == nil && time.Since(p.start) > progressDelay {
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription("reading logs"),
			progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSetWidth(15),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetPredictTime(true))
	}
	if p.bar != nil {
		_ = p.bar.Set64(p.read) // a bar that cannot be drawn costs nothing
	}
}

func (p *progressBar) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
