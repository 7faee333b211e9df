package dataset

import (
	"context"
	"embed"
	"errors"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
)

//go:generate go run ../internal/derivegostd gostd.npz

const builtIn = "gostd"

//go:embed gostd.npz
var embedded embed.FS

func loadBuiltIn(ctx context.Context, options graphio.Options) (*graph.Graph, error) {
	if options.Nodes != "" {
		return nil, errors.New("gostd takes no node table; convert it to a file first")
	}
	return graphio.ReadFS(ctx, embedded, "gostd.npz", options)
}
