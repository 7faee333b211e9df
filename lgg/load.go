package lgg

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
)

// Load returns a named dataset, or the graph in a file or folder. A dataset's
// name wins over a file's: write ./cora for the file. What was merged, dropped
// or assumed is in the graph's notes. See [dataset.Open].
func Load(ctx context.Context, source string, options ...LoadOption) (*graph.Graph, error) {
	var o graphio.Options
	for _, option := range options {
		option(&o)
	}
	return dataset.Open(ctx, source, o)
}

// A LoadOption settles something that a file leaves open. See [graphio.Options].
type LoadOption func(*graphio.Options)

// Ends names the columns of an edge list that hold each edge's two nodes.
func Ends(source, target string) LoadOption {
	return func(o *graphio.Options) { o.Source, o.Target = source, target }
}

// Weight names the column of an edge list that holds weights; "none" ignores them.
func Weight(column string) LoadOption { return func(o *graphio.Options) { o.Weight = column } }

// Header says whether the first row of an edge list names its columns.
func Header(present bool) LoadOption {
	return func(o *graphio.Options) { o.Header = map[bool]string{true: "yes", false: "no"}[present] }
}

// Decimal sets the decimal mark, "." or ",".
func Decimal(mark string) LoadOption { return func(o *graphio.Options) { o.Decimal = mark } }

// Split chooses among the splits of a graph that has several, counting from 0.
func Split(index int) LoadOption { return func(o *graphio.Options) { o.Split = index } }
