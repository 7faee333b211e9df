package main

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// An input loads a GRAPH argument: a dataset's name, a file, a folder or a schema.
type input struct{ options graphio.Options }

func newInput(cmd *cobra.Command) *input {
	in, flags := &input{}, cmd.Flags()
	flags.BoolVar(&in.options.Directed, "directed", false,
		"keep every row and column; a row leads from its source to its target")
	flags.StringVar(&in.options.Time, "time", "", "keep every row and column; this `column` has the rows' times")
	flags.BoolVar(&in.options.TwoMode, "two-mode", false,
		"keep every row and column; the sources and the targets are two node sets")
	flags.BoolVar(&in.options.OneMode, "one-mode", false,
		"the sources and the targets are one node set, though the file suggests two")
	flags.Func("relation", "keep only the relation of this `name`; repeat it for several", func(name string) error {
		in.options.Relation = strings.TrimPrefix(in.options.Relation+","+name, ",")
		return nil
	})
	flags.StringVar(&in.options.NodeTable, "node-table", "", "a `file` with a row for each node")
	flags.StringVar(&in.options.ID, "id", "",
		"the node table's `column` of ids (default: the one that matches the edges)")
	flags.StringVar(&in.options.Label, "label", "", "the `column` of classes, or none")
	flags.StringVar(&in.options.Format, "format", "",
		"the file's `format`, if its name does not tell: "+strings.Join(graphio.Formats(), ", "))
	flags.StringVar(&in.options.Member, "member", "", "the `path` of the graph inside an archive")
	flags.StringVar(&in.options.Source, "source", "",
		"the `column` with one end of each edge, by name or number from 1")
	flags.StringVar(&in.options.Target, "target", "", "the `column` with the other end")
	flags.StringVar(&in.options.Weight, "weight", "", "the `column` of weights, or none to ignore them")
	flags.IntVar(&in.options.Split, "split", 0, "which split to use if the graph has several, from 0")
	addTextFlags(cmd, &in.options)
	return in
}

// addTextFlags adds those that say how any table of text is spelled.
func addTextFlags(cmd *cobra.Command, options *graphio.Options) {
	flags := cmd.Flags()
	flags.StringVar(&options.Encoding, "encoding", "",
		"the `encoding` of text that is not Unicode, such as windows-1252")
	flags.StringVar(&options.Header, "header", "", "whether a table's first row names its columns: `yes|no`")
	flags.StringVar(&options.Decimal, "decimal", "", "the decimal `mark`, . or ,")
	flags.StringVar(&options.Dates, "dates", "", "the order of dates such as 01/02/2024: `dmy|mdy|ymd`")
}

// paths returns the files and folders that load would read. A dataset's name stands for none.
func (in *input) paths(source string) []string {
	if _, named := dataset.Find(source); named {
		return []string{in.options.NodeTable}
	}
	named := graphio.SchemaFiles(context.Background(), source) // It reads one short file.
	return append([]string{source, in.options.NodeTable}, named...)
}

// load returns the graph, and tells the user its notes.
func (in *input) load(ctx context.Context, source string) (*graph.Graph, error) {
	return in.loadWith(ctx, source, dataset.Open)
}

// loadWhole is load for a method that keeps all of a file: see [graphio.ReadWhole].
func (in *input) loadWhole(ctx context.Context, source string) (*graph.Graph, error) {
	if !isFile(source) {
		return in.load(ctx, source)
	}
	return in.loadWith(ctx, source, graphio.ReadWhole)
}

// isFile reports whether a GRAPH is a file or a folder that exists, and not a dataset.
func isFile(source string) bool {
	_, named := dataset.Find(source)
	_, err := os.Stat(source)
	return !named && err == nil
}

// likeCopy reads an original again with the direction and the times that lgg generate took, if its copy shows any
// that the flags left out. Otherwise, or if it cannot, it returns the original as it is.
func (in *input) likeCopy(ctx context.Context, source string, original, synthetic *graph.Graph) *graph.Graph {
	r, several := synthetic.Relation("")
	isMade := synthetic.Origin().Method != ""
	if several != nil || !isMade || !r.Directed || r.TwoMode() || in.options.Directed || !isFile(source) {
		return original
	}
	if graphio.SchemaFiles(ctx, source) != nil {
		return original
	}
	options := in.options
	options.Directed, options.Time = true, cmp.Or(options.Time, options.Like(synthetic).Time)
	whole, err := graphio.Read(ctx, source, options)
	if err != nil {
		return original
	}
	return whole
}

func (in *input) loadWith(
	ctx context.Context, source string, read func(context.Context, string, graphio.Options) (*graph.Graph, error),
) (*graph.Graph, error) {
	g, err := read(ctx, source, in.options)
	if err != nil {
		return nil, err
	}
	progress.Notices(ctx, g.Name()+": ", g.Notes())
	return g, nil
}
