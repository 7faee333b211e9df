package graphio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio/internal/schemafile"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
)

// auxiliary matches the files that come with a graph and are no part of it.
var auxiliary = regexp.MustCompile(`(?i)^(\.|__MACOSX$|readme|licen[cs]e|citing|meta\.|release_|not-private\.txt$)`)

// readFolder recognises the layout of a folder or an archive by the names in it.
func readFolder(ctx context.Context, folder fs.FS, options Options) (*draft, error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if !auxiliary.MatchString(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	descend := func(name string) (*draft, error) {
		options.Member = ""
		d, err := readAny(ctx, file{folder, path.Clean(name)}, options)
		return d, inFile(name, err)
	}
	has := func(name string) bool { return fileIn(folder, name).exists() }
	if options.Member != "" {
		return descend(options.Member)
	}
	s, err := folderSchema(ctx, folder)
	if has(schemafile.Name) {
		return descend(schemafile.Name)
	}
	if (file{folder, sdvName}).isSDV(ctx) {
		return descend(sdvName)
	}
	if s == nil && options.likeSchema != "" {
		if d, err := readLike(ctx, folder, options); !errors.Is(err, fs.ErrNotExist) {
			return d, err
		}
	}
	arrays := &npz{ctx: ctx, arrays: folder}
	switch konect := matching(names, `^out\.`); {
	case err != nil:
		return nil, inFile(sharing.SchemaName, err)
	case s != nil && s.Files != nil:
		return readTables(ctx, folder, *s.Files, s, options.withColumnsOf(*s.Files))
	case has("adj_full.npz"):
		return readGraphSAINT(ctx, folder, options)
	case has("raw/edge.csv"):
		return readOGB(ctx, folder, options)
	case has("reddit_graph.npz"):
		return readReddit(ctx, folder, options)
	case file{folder, "."}.holdsParts():
		return readEdgeParts(ctx, file{folder, "."}, options)
	case len(names) == 1:
		return descend(names[0])
	case len(konect) == 1:
		return descend(konect[0])
	case len(matching(tableNames(folder, names), edgeName)) == 1:
		files, err := findTables(folder, names, s != nil, options)
		if err != nil {
			return nil, err
		}
		return readTables(ctx, folder, files, s, options)
	case arrays.hasGraph():
		return arrays.draft(options)
	case len(names) == 0:
		return nil, errors.New("it holds no graph file")
	}
	return nil, fmt.Errorf("it holds %s, so set the option member to the one with the graph", prose.List(names))
}

// folderSchema returns nil if lgg did not write the folder.
func folderSchema(ctx context.Context, folder fs.FS) (*schema, error) {
	f := file{folder, sharing.SchemaName}
	if !f.exists() {
		return nil, nil
	}
	text, err := f.readText(ctx)
	if err != nil {
		return nil, err
	}
	if (file{folder, schemafile.Name}).exists() {
		return parseSchemaUpTo(text, typedVersion)
	}
	return parseSchema(text)
}

var tableExtension = regexp.MustCompile(`(?i)\.(csv|tsv|txt|parquet|pq)(\.gz)?$`)

const (
	edgeName = `(?i)edge|link`
	nodeName = `(?i)node|target|vertices`
)

// tableNames returns the names that are of a table: a file with a table's extension, or a folder of parts.
func tableNames(folder fs.FS, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !tableExtension.MatchString(name) && !file{folder, name}.holdsParts()
	})
}

func matching(names []string, pattern string) []string {
	matches := regexp.MustCompile(pattern).MatchString
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !matches(name) })
}

// findTables tells by their names which files are the edge table and any node table. lgg
// writes its schema beside them, and the MUSAE datasets a JSON file of features.
func findTables(folder fs.FS, names []string, hasSchema bool, options Options) (files graph.Files, err error) {
	files.Edges.Name = matching(tableNames(folder, names), edgeName)[0]
	names = slices.DeleteFunc(names, func(name string) bool { return name == files.Edges.Name })
	switch tables := matching(tableNames(folder, names), nodeName); {
	case options.NodeTable != "":
	case len(tables) > 1:
		err = fmt.Errorf("%s could each be the node table; name one", prose.List(tables))
	case len(tables) == 1:
		files.Nodes.Name = tables[0]
	case hasSchema:
		err = fmt.Errorf("the node table that %s describes is missing", sharing.SchemaName)
	}
	if lists := matching(names, `(?i)\.json(\.gz)?$`); len(lists) == 1 && !hasSchema {
		files.Lists = lists[0]
	}
	return files, err
}

// withColumnsOf returns the options for an edge table that writeLike wrote.
func (o Options) withColumnsOf(files graph.Files) Options {
	named := func(column int) bool { return 0 <= column && column < len(files.Header) }
	o.Header = "no"
	o.Encoding = cmp.Or(styleIn(files.Nodes).Encoding, styleIn(files.Edges).Encoding, o.Encoding)
	if files.Header == nil {
		o.Source, o.Target = strconv.Itoa(files.Ends[0]+1), strconv.Itoa(files.Ends[1]+1)
	}
	if files.Header == nil && files.Weight >= 0 {
		o.Weight = cmp.Or(o.Weight, strconv.Itoa(files.Weight+1))
	}
	if named(files.Ends[0]) && named(files.Ends[1]) {
		o.Header = "yes"
		o.Source, o.Target = files.Header[files.Ends[0]], files.Header[files.Ends[1]]
	}
	if named(files.Weight) {
		o.Weight = cmp.Or(o.Weight, files.Header[files.Weight])
	}
	return o
}

// readTables reads an edge table, and the node table and lists of features if files names them.
func readTables(ctx context.Context, folder fs.FS, files graph.Files, s *schema, options Options) (*draft, error) {
	options.schema = s
	if files.Nodes.Name != "" {
		options.nodeTable = &file{folder, files.Nodes.Name}
	}
	edges, read := file{folder, files.Edges.Name}, readFile
	if edges.isFolder() {
		read = readEdgeParts
	}
	d, err := read(ctx, edges, options)
	if err != nil {
		return nil, inFile(files.Edges.Name, err)
	}
	d.setSchema(s)
	if files.Nodes.Name != "" && d.isTwoMode() {
		return d, inFile(files.Nodes.Name, d.joinSide(ctx, options))
	}
	if files.Nodes.Name != "" {
		if err := d.joinTable(ctx, file{folder, files.Nodes.Name}, options); err != nil {
			return nil, inFile(files.Nodes.Name, err)
		}
	}
	if files.Lists != "" {
		err = d.readFeatureLists(ctx, file{folder, files.Lists})
	}
	return d, inFile(files.Lists, err)
}
