package lgg

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// Load returns a named dataset, or the graph in a file or folder. A dataset's
// name wins over a file's: write ./cora for the file. What was merged, dropped
// or assumed is in the graph's notes. See [dataset.Open].
func Load(ctx context.Context, source string, options ...LoadOption) (*graph.Graph, error) {
	return dataset.Open(ctx, source, loadOptions(options))
}

// LoadStandIn is [Load] for a synthetic graph, which it reads as the original was read. If it has the original's
// columns of ids, labels, times and edges' ends, they are used in the same way. See [graphio.Options.Like].
func LoadStandIn(
	ctx context.Context, source string, original *graph.Graph, options ...LoadOption,
) (g *graph.Graph, err error) {
	given := loadOptions(options)
	if graphio.SchemaFiles(ctx, source) != nil {
		return loadSchemaLike(ctx, source, original, given)
	}
	given.OneMode = given.OneMode || !given.TwoMode && len(original.NodeSets()) <= 1
	sameNodes := given
	sameNodes.ID = cmp.Or(given.ID, original.Table().ID)
	sameNodes.Label = cmp.Or(given.Label, original.Table().Label)
	sameEdges := sameNodes
	if files := original.Files(); files.Header != nil && given.Source == "" {
		sameEdges.Source, sameEdges.Target = files.Header[files.Ends[0]], files.Header[files.Ends[1]]
	}
	if !original.Typed() {
		return loadFirst(ctx, source, sameEdges, sameNodes, given)
	}
	typed := given.Like(original)
	typedNodes := typed
	typedNodes.ID, typedNodes.Label = sameNodes.ID, sameNodes.Label
	g, typedErr := loadFirst(ctx, source, typedNodes, typed)
	if typedErr == nil {
		return g, nil
	}
	if g, err = loadFirst(ctx, source, sameEdges, sameNodes, given); err != nil {
		return nil, typedErr
	}
	if g.Origin().Method == "" { // Otherwise lgg made it, and as a plain graph.
		note := "It was read as a plain graph, since it cannot be read as its original was: " + typedErr.Error() + "."
		progress.Notices(ctx, g.Name()+": ", []string{note})
	}
	return g, nil
}

// loadFirst loads with the first options that serve.
func loadFirst(ctx context.Context, source string, attempts ...graphio.Options) (g *graph.Graph, err error) {
	for _, options := range slices.Compact(attempts) {
		if g, err = dataset.Open(ctx, source, options); err == nil {
			break
		}
	}
	return g, err
}

// loadSchemaLike keeps the relations and the labels that were chosen of the original, if the copy has them.
func loadSchemaLike(
	ctx context.Context, source string, original *graph.Graph, given graphio.Options,
) (*graph.Graph, error) {
	chosen, _ := original.Files().Options.(graphio.Options)
	same := given
	same.Relation, same.Label = cmp.Or(given.Relation, chosen.Relation), cmp.Or(given.Label, chosen.Label)
	g, err := dataset.Open(ctx, source, same)
	if err != nil && same != given {
		return dataset.Open(ctx, source, given)
	}
	return g, err
}

func loadOptions(options []LoadOption) (o graphio.Options) {
	for _, option := range options {
		option(&o)
	}
	return o
}

// Save writes a graph in the format that path names, as [graphio.Destination]
// lists them. What that format cannot hold is given as a notice.
// It replaces only files that lgg wrote and nobody has changed since; a Destination with Force replaces any.
func Save(ctx context.Context, g *graph.Graph, path string) error {
	return save(ctx, g, graphio.Destination{Path: path})
}

// SaveStandIn is [Save] for a synthetic graph. In a folder it gets the original's
// files and columns: see [graphio.Destination].
func SaveStandIn(ctx context.Context, synthetic, original *graph.Graph, path string) error {
	return save(ctx, synthetic, graphio.Destination{Path: path, Like: original.Files()})
}

func save(ctx context.Context, g *graph.Graph, to graphio.Destination) error {
	notes, err := to.Write(ctx, g)
	progress.Notices(ctx, "", notes)
	return err
}

// A LoadOption settles something that a file leaves open. See [graphio.Options].
type LoadOption func(*graphio.Options)

// Directed keeps every row and column of one file, and says that a row leads from its source to its target.
func Directed() LoadOption { return func(o *graphio.Options) { o.Directed = true } }

// Time keeps every row and column of one file, and names the column with the rows' times, or numbers it from 1.
func Time(column string) LoadOption { return func(o *graphio.Options) { o.Time = column } }

// TwoMode keeps every row and column of one file, and says that its sources and its targets are two node sets.
func TwoMode() LoadOption { return func(o *graphio.Options) { o.TwoMode = true } }

// OneMode says that a file's sources and targets are one node set, where their names or ranges suggest two.
func OneMode() LoadOption { return func(o *graphio.Options) { o.OneMode = true } }

// Relations keeps only the named relations of a typed graph, as [graph.Graph.Select] does.
func Relations(names ...string) LoadOption {
	return func(o *graphio.Options) { o.Relation = strings.Join(names, ",") }
}

// NodeTable joins a table with a row for each node, as delimited text or Parquet.
func NodeTable(path string) LoadOption { return func(o *graphio.Options) { o.NodeTable = path } }

// ID names the node table's column of ids.
func ID(column string) LoadOption { return func(o *graphio.Options) { o.ID = column } }

// Label names the column that holds the nodes' classes; "none" takes none.
func Label(column string) LoadOption { return func(o *graphio.Options) { o.Label = column } }

// Format names the file's format, one of [graphio.Formats].
func Format(name string) LoadOption { return func(o *graphio.Options) { o.Format = name } }

// Member gives the path of the graph inside an archive.
func Member(path string) LoadOption { return func(o *graphio.Options) { o.Member = path } }

// Encoding names the encoding of text that is not in Unicode, such as "windows-1252".
func Encoding(name string) LoadOption { return func(o *graphio.Options) { o.Encoding = name } }

// Ends names the columns of an edge list that hold each edge's two nodes, or numbers them from 1.
func Ends(source, target string) LoadOption {
	return func(o *graphio.Options) { o.Source, o.Target = source, target }
}

// Weight names the column of an edge list that holds weights; "none" ignores them.
func Weight(column string) LoadOption { return func(o *graphio.Options) { o.Weight = column } }

// Header says whether the first row of an edge list names its columns.
func Header(present bool) LoadOption {
	return func(o *graphio.Options) {
		o.Header = "no"
		if present {
			o.Header = "yes"
		}
	}
}

// Decimal sets the decimal mark, "." or ",".
func Decimal(mark string) LoadOption { return func(o *graphio.Options) { o.Decimal = mark } }

// Dates sets the order of dates such as 01/02/2024: "dmy", "mdy" or "ymd".
func Dates(order string) LoadOption { return func(o *graphio.Options) { o.Dates = order } }

// Split chooses among the splits of a graph that has several, counting from 0.
func Split(index int) LoadOption { return func(o *graphio.Options) { o.Split = index } }
