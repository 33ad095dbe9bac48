package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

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

// embedder returns what the options ask for, or nil. A model's file stays open until the process ends.
func (a *app) embedder(o semanticOptions) (recall.Embedder, error) {
	if o == (semanticOptions{}) {
		return nil, nil
	}
	if o.endpoint != "" {
		endpoint, err := model.NewEndpoint(o.endpoint, o.model, a.getenv)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errBadEmbedder, err)
		}
		return endpoint, nil
	}
	dir, err := a.modelFolder(o)
	if err != nil {
		return nil, err
	}
	m, err := embed.Open(dir)
	if err == nil {
		return m, nil
	}
	switch {
	case o.model == "":
		err = withHint(err, "`sluice recall --download-model` gets the default model")
	case errors.Is(err, fs.ErrNotExist):
		err = withHint(err, "--model takes a folder; `sluice recall --download-model --model FOLDER` puts the default model in one")
	}
	return nil, err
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
