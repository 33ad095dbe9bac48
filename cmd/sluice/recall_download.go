package main

import (
	"context"

	"github.com/sluice/sluice/internal/embed"
	"github.com/sluice/sluice/internal/plain"
)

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
	pinned, bar := embed.Default(), a.newByteBar("downloading")
	if opts.semantic.model != "" {
		if err := pinned.CheckNoOverwrite(dir); err != nil {
			return withHint(err, "name a new folder with --model")
		}
	}
	err = hub.Download(ctx, pinned, dir, func(bytes int64) { bar.add(bytes, pinned.Size()) })
	bar.clear()
	switch {
	case err != nil:
		return err
	case opts.json:
		return plain.WriteJSON(a.stdout, downloadReport{pinned.Repository, pinned.Revision, a.safe(dir)})
	}
	a.printf("%s (%d MB) is in %s.\n", pinned.Repository, pinned.Size()/1e6, a.safe(dir))
	return nil
}
