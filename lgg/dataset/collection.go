package dataset

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// A Collection names several graphs: datasets, files or folders.
type Collection []string

// LGGBench returns the seven datasets of that paper, in the order of its Table 3.
func LGGBench() Collection {
	return Collection{"amazon-photo", "wikics", "amazon-computers", "amazon-ratings", "flickr", "ogbn-arxiv", "reddit"}
}

// DPGraph returns the seven datasets of that paper, in the order of its Table 2.
func DPGraph() Collection {
	return Collection{
		"chesapeake", "us-airports", "facebook-combined", "ca-grqc", "p2p-gnutella08", "cit-hepth", "com-dblp",
	}
}

// A FetchResult says which graphs of a collection could be had.
type FetchResult struct{ Had, Missing Collection }

// String lists both.
func (h FetchResult) String() string {
	text := "At hand: " + cmp.Or(strings.Join(h.Had, ", "), "none") + "."
	if h.Missing != nil {
		text += " Could not be had: " + strings.Join(h.Missing, ", ") + "."
	}
	return text
}

// Fetch downloads the datasets that are not on this machine, and goes on past any that it
// cannot get, with a notice of why.
// It fails if a name is neither a dataset's nor a file's, or if it has no graph at all.
func (c Collection) Fetch(ctx context.Context) (FetchResult, error) { return c.fetch(ctx, Find) }

func (c Collection) fetch(ctx context.Context, find func(string) (Dataset, bool)) (h FetchResult, err error) {
	dir, err := sys.FindHome()
	if err != nil {
		return FetchResult{}, err
	}
	for _, name := range c {
		if d, known := find(name); known {
			err = d.download(ctx, dir)
		} else if _, err = os.Stat(name); err != nil {
			return FetchResult{}, prose.UnknownSource(name, Names())
		}
		switch {
		case err == nil:
			h.Had = append(h.Had, name)
		case ctx.Err() != nil:
			return FetchResult{}, ctx.Err()
		default:
			progress.Notice(ctx, err.Error())
			h.Missing = append(h.Missing, name)
		}
	}
	if h.Had == nil {
		return h, errors.New(h.String())
	}
	return h, nil
}

// AtHand loads, in order, those of the graphs that need no download.
func (c Collection) AtHand(ctx context.Context) (graphs []*graph.Graph, err error) {
	for _, name := range c {
		if d, known := Find(name); known && !d.Available() {
			continue
		}
		g, err := Open(ctx, name, graphio.Options{})
		if err != nil {
			return nil, err
		}
		graphs = append(graphs, g)
	}
	return graphs, nil
}

// Load is [Collection.Fetch] and then [Collection.AtHand].
func (c Collection) Load(ctx context.Context) ([]*graph.Graph, error) {
	haul, err := c.Fetch(ctx)
	if err != nil {
		return nil, err
	}
	return haul.Had.AtHand(ctx)
}
