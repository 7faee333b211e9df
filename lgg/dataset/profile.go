package dataset

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// ForPrivacy loads the graphs of the lessons on differential privacy: for the
// profile "quick" the built-in one, and for "paper" DPGraph's seven, smallest first.
func ForPrivacy(ctx context.Context, profile string) ([]*graph.Graph, error) {
	names, known := map[string][]string{
		"quick": {builtIn},
		"paper": {"chesapeake", "us-airports", "facebook-combined", "ca-grqc", "p2p-gnutella08", "cit-hepth", "com-dblp"},
	}[profile]
	if !known {
		return nil, prose.Unknown("profile", profile, []string{"quick", "paper"})
	}
	var graphs []*graph.Graph
	for _, name := range names {
		g, err := Open(ctx, name, graphio.Options{})
		if err != nil {
			return nil, err
		}
		graphs = append(graphs, g)
	}
	return graphs, nil
}
