package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/embed"
	"github.com/sluice/sluice/internal/model"
	"github.com/sluice/sluice/internal/recall"
)

// semanticOptions ask for a search by meaning. The zero value does not.
type semanticOptions struct {
	on              bool
	model, endpoint string
}

func (o *semanticOptions) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&o.on, "semantic", false, "also search by meaning, with the default model")
	flags.StringVar(&o.model, "model", "", "also search by meaning, with the model in this `folder`; with --embedder, the model's name")
	flags.StringVar(&o.endpoint, "embedder", "", "also search by meaning, sending masked text to this Ollama or OpenAI-compatible `URL` (key: $"+model.KeyVariable+")")
	_ = cmd.MarkFlagDirname("model") // the flag exists
}

// errBadEmbedder marks a mistake in the flag. Any other cause of a missing embedder only degrades a search.
var errBadEmbedder = errors.New("--embedder")

// embedder returns what the options ask for, or nil. It can always be released.
func (a *app) embedder(o semanticOptions) (e recall.Embedder, release func(), err error) {
	release = func() {}
	if o == (semanticOptions{}) {
		return nil, release, nil
	}
	if o.endpoint != "" {
		endpoint, err := model.NewEndpoint(o.endpoint, o.model, a.getenv)
		if err != nil {
			return nil, release, fmt.Errorf("%w: %w", errBadEmbedder, err)
		}
		return endpoint, release, nil
	}
	dir, err := a.modelFolder(o)
	if err != nil {
		return nil, release, err
	}
	m, err := embed.Open(dir)
	if err == nil {
		return m, m.Close, nil
	}
	switch {
	case o.model == "":
		err = withHint(err, "`sluice recall --download-model` gets the default model")
	case errors.Is(err, fs.ErrNotExist):
		err = withHint(err, "--model takes a folder; `sluice recall --download-model --model FOLDER` puts the default model in one")
	}
	return nil, release, err
}

func (a *app) modelFolder(o semanticOptions) (string, error) {
	switch root := cacheRoot(); {
	case o.model != "":
		return a.absolute(o.model)
	case root == "":
		return "", errors.New("there is no cache folder for the model; name one with --model")
	default:
		return filepath.Join(root, "models", path.Base(embed.Default().Repository)), nil
	}
}

type downloadReport struct {
	Model    string `json:"model"`
	Revision string `json:"revision"`
	Folder   string `json:"folder"`
}

func (a *app) downloadModel(ctx context.Context, opts recallOptions) error {
	dir, err := a.modelFolder(opts.semantic)
	if err != nil {
		return err
	}
	hub, err := embed.NewHub(a.getenv)
	if err != nil {
		return err
	}
	pinned, bar := embed.Default(), a.newCountBar("downloading", progressbar.OptionShowBytes(true))
	if opts.semantic.model != "" {
		if err := pinned.CheckVacant(dir); err != nil {
			return withHint(err, "name a new folder with --model")
		}
	}
	done := 0
	err = hub.Download(ctx, pinned, dir, func(bytes int64) {
		done += int(bytes)
		bar.set(done, int(pinned.Size()))
	})
	bar.clear()
	switch {
	case err != nil:
		return err
	case opts.json:
		return printJSON(a.stdout, downloadReport{pinned.Repository, pinned.Revision, a.safe(dir)})
	}
	a.printf("%s (%d MB) is in %s.\n", pinned.Repository, pinned.Size()/1e6, a.safe(dir))
	return nil
}

// countBar shows the progress of work that has proved long: as a bar on a
// terminal, and elsewhere as a line now and then.
type countBar struct {
	app     *app
	what    string
	options []progressbar.Option
	// shown is when the work began, or the last line was printed.
	shown time.Time
	bar   *progressbar.ProgressBar
}

func (a *app) newCountBar(what string, options ...progressbar.Option) *countBar {
	return &countBar{app: a, what: what, options: options, shown: time.Now()}
}

func (c *countBar) set(done, total int) {
	const lineInterval = 10 * time.Second
	switch out, waited := c.app.stderr, time.Since(c.shown); {
	case c.bar != nil:
		_ = c.bar.Set(done) // a bar that cannot be drawn costs nothing
	case isTerminal(out) && c.app.getenv("TERM") != "dumb" && waited > progressDelay:
		c.bar = progressbar.NewOptions(total, append(c.options, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(c.what),
			progressbar.OptionShowCount(), progressbar.OptionSetWidth(15), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish())...)
	case waited > lineInterval:
		c.shown = time.Now()
		fmt.Fprintf(out, "sluice: %s: %d of %d\n", c.what, done, total)
	}
}

func (c *countBar) clear() {
	if c.bar != nil {
		_ = c.bar.Clear()
	}
}
