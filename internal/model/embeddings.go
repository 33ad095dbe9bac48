package model

import (
	"context"
	"fmt"
	"slices"
	"time"
)

type embedRequest struct {
	Model string   `json:"model,omitempty"`
	Input []string `json:"input"`
}

type embedResponse struct {
	Data []embedding `json:"data"`
}

type embedding struct {
	Index  int       `json:"index"`
	Vector []float32 `json:"embedding"`
}

// embedTimeout leaves a local server time to load its model.
const embedTimeout = 2 * time.Minute

// ID names the server and the model, whose vectors can be compared with each other.
func (e *Endpoint) ID() string { return e.base.Host + e.base.Path + " " + e.model }

// Embed returns a vector for each text, in one request.
func (e *Endpoint) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	ctx, cancel := context.WithTimeout(ctx, embedTimeout)
	defer cancel()
	response, err := post[embedResponse](ctx, e, "embeddings", embedRequest{e.model, texts})
	if err != nil {
		return nil, err
	}
	if len(response.Data) != len(texts) {
		return nil, fmt.Errorf("%s answered with %d vectors for %d texts", e.Host(), len(response.Data), len(texts))
	}
	slices.SortStableFunc(response.Data, func(a, b embedding) int { return a.Index - b.Index })
	vectors := make([][]float32, len(texts))
	for i, d := range response.Data {
		vectors[i] = d.Vector
	}
	return vectors, nil
}
