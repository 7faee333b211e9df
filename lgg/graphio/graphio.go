// Package graphio reads and writes graph files. Start with [Read] and [Write];
// a [Destination] says more of how to write.
//
// A schema, graph.toml, gives a typed graph with all its tables' rows and columns, and so do the options
// Directed, Time and TwoMode. Otherwise reading makes a graph simple and undirected. It says in
// [graph.Graph.Notes] what it merged, dropped or assumed. A file that could mean two things is an
// error that names the line and the option that settles it. Writing says what
// the format could not hold.
//
// A folder, an .npz file and a .graphml file hold all of a plain graph, and a folder all of a typed
// one. They carry the version of their format. Later versions of lgg read them, and one that is
// too early says so.
package graphio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
)

// Options settle what a file leaves open. The zero value suits most files.
type Options struct {
	// Format is one of [Formats], for a file whose name and first line do not tell.
	Format string `toml:"format,omitempty"`
	// Member is the path of a file or folder inside an archive that holds several graphs.
	Member string `toml:"member,omitempty"`

	// Encoding names that of text which is not in Unicode, such as "windows-1252".
	Encoding string `toml:"encoding,omitempty"`

	// Source, Target and Weight name columns of an edge list, or number them from 1,
	// where the file does not show which they are. Weight "none" ignores weights.
	Source string `toml:"source,omitempty"`
	Target string `toml:"target,omitempty"`
	Weight string `toml:"weight,omitempty"`
	// Header is "yes" or "no": whether the first row of an edge list names its columns.
	Header string `toml:"header,omitempty"`

	// Directed, Time and TwoMode each make a typed graph of one file, which keeps all its rows and columns.
	// Directed says that a row leads from its source to its target, Time names or numbers the column of
	// times, and TwoMode says that sources and targets are two node sets, so that user 1 is not film 1.
	Directed bool   `toml:"directed,omitempty"`
	Time     string `toml:"time,omitempty"`
	TwoMode  bool   `toml:"two_mode,omitempty"`
	// OneMode says that sources and targets are one node set, where the file suggests two.
	OneMode bool `toml:"one_mode,omitempty"`
	// Relation names the relations to keep of a typed graph, with commas between them. See [graph.Graph.Select].
	Relation string `toml:"relation,omitempty"`

	// NodeTable is the path of a node table, as delimited text or Parquet.
	NodeTable string `toml:"node_table,omitempty"`
	// ID names its column of ids. By default that is the one that matches the edges.
	ID string `toml:"id,omitempty"`
	// Label names the column of classes; "none" takes none. By default it is a
	// column called label, class or target whose values repeat.
	Label string `toml:"label,omitempty"`

	// Decimal is "." or ",": the decimal mark, for numbers such as 1,234.
	Decimal string `toml:"decimal,omitempty"`
	// Dates is "dmy", "mdy" or "ymd": the order of dates such as 01/02/2024 and 01/02/03.
	Dates string `toml:"dates,omitempty"`

	// Split chooses among the splits of a file that has several, counting from 0.
	Split int `toml:"split,omitzero"`

	nodeTable  *file   // Where the node table was found. Its ids are evidence of an edge table's layout.
	schema     *schema // If lgg wrote the edge table, whose ids are then spelled as they were meant.
	likeSchema string  // For a folder that has none of its own.
}

func (o Options) check() error {
	if (o.Source == "") != (o.Target == "") {
		return errors.New("the options source and target go together")
	}
	if o.TwoMode && o.OneMode {
		return errors.New("the options two-mode and one-mode contradict each other")
	}
	return errors.Join(oneOf("format", o.Format, Formats()...), o.checkText())
}

// checkText checks the options that a schema has for each table too.
func (o Options) checkText() error {
	_, unknownEncoding := findEncoding(o.Encoding)
	return errors.Join(unknownEncoding, oneOf("header", o.Header, "yes", "no"),
		oneOf("decimal", o.Decimal, ".", ","), oneOf("dates", o.Dates, "dmy", "mdy", "ymd"))
}

func oneOf(name, value string, choices ...string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("the option %s must be one of %q, not %s", name, choices, prose.Quote(value))
}

// Read reads the graph in a file, folder or archive, and names it after that.
// In a notebook, later cells get the same graph without parsing, for as long as the files stay the same.
func Read(ctx context.Context, path string, options Options) (*graph.Graph, error) {
	workingFolder, _ := os.Getwd() // Without one, only an absolute path can be read.
	key := kept.Key{"read", workingFolder, path, options}
	g, err := kept.Do(ctx, key, func(ctx context.Context) (*graph.Graph, error) {
		return read(ctx, watching(ctx, func(string) {}), path, options)
	})
	if err != nil {
		return nil, err
	}
	files := g.Files()
	named := files.Paths // By a schema.
	files.Options, files.Paths = options, nil
	for _, name := range []string{path, options.NodeTable} {
		if absolute, err := filepath.Abs(name); err == nil && name != "" {
			files.Paths = append(files.Paths, absolute)
		}
	}
	for _, name := range named {
		if !slices.ContainsFunc(files.Paths, func(root string) bool { return sharing.IsWithin(name, root) }) {
			files.Paths = append(files.Paths, name)
		}
	}
	return g.WithFiles(files), nil
}

// ReadFS is [Read] in another file system, such as an embedded one, which also holds any node table.
func ReadFS(ctx context.Context, folder fs.FS, name string, options Options) (*graph.Graph, error) {
	return read(ctx, func(name string) (file, error) { return file{folder, name}, nil }, name, options)
}

func onDisk(path string) (file, error) {
	absolute, err := filepath.Abs(path)
	return file{os.DirFS(filepath.Dir(absolute)), filepath.Base(absolute)}, err
}

func read(ctx context.Context, find func(string) (file, error), path string, options Options) (*graph.Graph, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	f, err := find(path)
	if err != nil {
		return nil, err
	}
	if options.NodeTable != "" {
		table, err := find(options.NodeTable)
		if err != nil {
			return nil, inFile(options.NodeTable, err)
		}
		options.nodeTable = &table
	}
	d, err := readAny(ctx, f, options)
	if ctx.Err() != nil { // A reader that was stopped may blame the file.
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, inFile(path, err)
	}
	name := strings.TrimSuffix(f.stem(), ".tar")
	if d.whole != nil {
		g, err := d.selected(options.Relation)
		if err != nil || g.Name() != "graph" {
			return g, inFile(path, err)
		}
		return g.WithName(name), nil
	}
	if options.Weight == "none" {
		d.weights = nil
	}
	if err := d.takeNodeTable(ctx, options); err != nil {
		return nil, inFile(cmp.Or(options.NodeTable, path), err)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if options.keepsRows() {
		d.whole, err = d.typedGraph(name, options)
	} else {
		d.whole, err = d.graph()
	}
	if err != nil {
		return nil, inFile(path, err)
	}
	d.whole = d.whole.WithName(name)
	g, err := d.selected(options.Relation)
	return g, inFile(path, err)
}

// takeNodeTable joins any node table that the options name, and then uses the nodes' columns.
func (d *draft) takeNodeTable(ctx context.Context, options Options) error {
	switch {
	case d.isTwoMode() && options.nodeTable != nil:
		return d.joinSide(ctx, options)
	case d.isTwoMode() && d.rows.sides[0].columns == nil && d.rows.sides[1].columns == nil:
	case d.isTwoMode():
		return nil
	case options.nodeTable != nil:
		if err := d.joinTable(ctx, *options.nodeTable, options); err != nil {
			return err
		}
	}
	return d.useColumns(options)
}

// inFile puts a file's name before an error, if there is one.
func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}
