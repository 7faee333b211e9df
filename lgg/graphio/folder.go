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

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
)

// aside matches the files that come with a graph and are none.
var aside = regexp.MustCompile(`(?i)^(\.|__MACOSX$|readme|licen[cs]e|citing|meta\.|release_|not-private\.txt$)`)

// readFolder recognises the layout of a folder or an archive by the names in it.
func readFolder(ctx context.Context, folder fs.FS, options Options) (*draft, error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if !aside.MatchString(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	descend := func(name string) (*draft, error) {
		options.Member = ""
		d, err := readAny(ctx, file{folder, path.Clean(name)}, options)
		return d, inFile(name, err)
	}
	has := func(name string) bool { return file{folder, name}.orGzipped().exists() }
	if options.Member != "" {
		return descend(options.Member)
	}
	s, err := folderSchema(ctx, folder)
	switch konect := matching(names, `^out\.`); {
	case err != nil:
		return nil, inFile(sharing.SchemaName, err)
	case s != nil && s.Files != nil:
		return readNamedFiles(ctx, folder, s, options)
	case has("adj_full.npz"):
		return readGraphSAINT(ctx, folder, options)
	case has("raw/edge.csv"):
		return readOGB(ctx, folder, options)
	case has("reddit_graph.npz"):
		return readReddit(ctx, folder, options)
	case len(names) == 1:
		return descend(names[0])
	case len(konect) == 1:
		return descend(konect[0])
	case len(matching(names, edgeFileName)) == 1:
		return readTables(ctx, folder, names, s, options)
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
	return parseSchema(text)
}

const (
	tableName    = `.*\.(csv|tsv|txt|parquet)(\.gz)?$`
	edgeFileName = `(?i)(edge|link)` + tableName
	nodeFileName = `(?i)(node|target|vertices)` + tableName
)

func matching(names []string, pattern string) []string {
	matches := regexp.MustCompile(pattern).MatchString
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !matches(name) })
}

// readTables reads a folder with an edge table and perhaps a node table. lgg
// writes its schema beside them, and the MUSAE datasets a JSON file of features.
func readTables(ctx context.Context, folder fs.FS, names []string, s *schema, options Options) (*draft, error) {
	edges := matching(names, edgeFileName)[0]
	others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == edges || name == sharing.SchemaName })
	d, err := readFile(ctx, file{folder, edges}, options)
	if err != nil {
		return nil, inFile(edges, err)
	}
	d.describe(s)
	tables, features := matching(others, nodeFileName), matching(others, `(?i)\.json(\.gz)?$`)
	switch {
	case options.NodeTable != "":
	case len(tables) > 1:
		return nil, fmt.Errorf("%s could each be the node table; name one", prose.List(tables))
	case len(tables) == 1:
		if err := d.joinTable(ctx, file{folder, tables[0]}, options); err != nil {
			return nil, inFile(tables[0], err)
		}
	case d.schema != nil:
		return nil, fmt.Errorf("the node table that %s describes is missing", sharing.SchemaName)
	}
	if len(features) == 1 && d.schema == nil {
		return d, inFile(features[0], d.readFeatureLists(ctx, file{folder, features[0]}))
	}
	return d, nil
}

// readNamedFiles reads what writeLike wrote.
func readNamedFiles(ctx context.Context, folder fs.FS, s *schema, options Options) (*draft, error) {
	files := s.Files
	if options.Header = "no"; uint(files.Ends[0]) < uint(len(files.Header)) && uint(files.Ends[1]) < uint(len(files.Header)) {
		options.Header, options.Source, options.Target = "yes", files.Header[files.Ends[0]], files.Header[files.Ends[1]]
	}
	if uint(files.Weight) < uint(len(files.Header)) {
		options.Weight = cmp.Or(options.Weight, files.Header[files.Weight])
	}
	d, err := readFile(ctx, file{folder, files.Edges.Name}, options)
	if err != nil {
		return nil, inFile(files.Edges.Name, err)
	}
	d.describe(s)
	if err := d.joinTable(ctx, file{folder, files.Nodes.Name}, options); err != nil {
		return nil, inFile(files.Nodes.Name, err)
	}
	if files.Lists == "" {
		return d, nil
	}
	return d, inFile(files.Lists, d.readFeatureLists(ctx, file{folder, files.Lists}))
}
