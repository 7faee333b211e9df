package graphio

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/owned"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// tableFile has columns between blanks written back between tabs, which can hold a missing value.
func (r *tableReader) tableFile(f file) graph.TableFile {
	t := graph.TableFile{Name: filepath.Base(f.name)}
	if r.separator == blanks {
		t.Separator = "\t"
	} else if r.stored == nil {
		t.Separator = string(rune(r.separator))
	}
	return t
}

func styleIn(f graph.TableFile) graph.FileStyle { return *cmp.Or(f.Style, &graph.FileStyle{}) }

// nodeStyle returns that of the node table which lgg wrote with the schema, which may be nil.
func (s *schema) nodeStyle() graph.FileStyle {
	if s == nil || s.Files == nil {
		return graph.FileStyle{}
	}
	return styleIn(s.Files.Nodes)
}

// hasHeadlessNodes is false if lgg added columns to the node table, which then need their names.
func (s *schema) hasHeadlessNodes() bool {
	return s.nodeStyle().Headless && s.Features == nil && (s.Label == "" || strings.HasPrefix(s.Label, "column"))
}

// hidesFiles reports whether a graph is a private method's, whose guarantee does not take the names and the headers
// of its original's files as public.
func hidesFiles(origin graph.Origin) bool {
	return (origin.Released() || origin.Simulated()) && !origin.KeepsFiles()
}

// forGraph returns the destination of a graph. One that [graph.Origin.KeepsFiles] is written only like its own.
func (d Destination) forGraph(g *graph.Graph) Destination {
	if g.Origin().KeepsFiles() {
		paths := d.Like.Paths
		d.Like = g.Files()
		d.Like.Paths = paths
	}
	return d
}

// imitates reports whether g is to be written in the layout of its original's files.
func (d Destination) imitates(g *graph.Graph) bool {
	return !g.Typed() && !hidesFiles(g.Origin()) && d.likeNames() != nil && g.Table().ID != ""
}

// likeNames lists the files that a folder may get in the layout of the original's, if it can have that layout.
func (d Destination) likeNames() []string {
	if !d.isFolder() || d.Tables != "" || d.Like.Edges.Name == "" || d.Like.Nodes.Name == "" {
		return nil
	}
	like := withDistinctNames(d.Like)
	if like.Lists == "" {
		return []string{like.Edges.Name, like.Nodes.Name}
	}
	return []string{like.Edges.Name, like.Nodes.Name, like.Lists}
}

func withDistinctNames(like graph.Files) graph.Files {
	if like.Nodes.Name == like.Edges.Name {
		like.Nodes.Name = "nodes-" + like.Nodes.Name
	}
	return like
}

// linksLike leads edges.csv and nodes.csv to tables that have other names, for scripts that serve any graph.
func linksLike(like graph.Files) (links []owned.File) {
	add := func(link string, f graph.TableFile) {
		isUsual := f.Separator == "," && !(file{name: f.Name}).gzipped() && styleIn(f).Encoding == ""
		if isUsual && link != like.Edges.Name && link != like.Nodes.Name {
			links = append(links, owned.File{Name: link, Link: f.Name})
		}
	}
	add("nodes.csv", like.Nodes)
	add("edges.csv", like.Edges)
	return links
}

// checkApart refuses a folder that holds the original, whose files would be overwritten or handed over with it.
func (d Destination) checkApart() error {
	folder, err := os.Stat(d.Path)
	for _, path := range d.Like.Paths {
		for ; err == nil && folder.IsDir() && path != filepath.Dir(path); path = filepath.Dir(path) {
			if info, missing := os.Stat(path); missing == nil && os.SameFile(folder, info) {
				return fmt.Errorf("%s holds the original graph; write the synthetic one to a folder of its own", d.Path)
			}
		}
	}
	return nil
}

// likeFiles returns the original's files, with its columns and no others.
func (d Destination) likeFiles(ctx context.Context, g *graph.Graph) (files []sys.File, notes []string) {
	like, parts := withDistinctNames(d.Like), withFeatures
	x := g.Features()
	if like.Lists != "" && x.Cols > 0 && all(x.Data, func(value float32) bool { return value == 0 || value == 1 }) {
		parts = 0
	} else {
		like.Lists = ""
	}
	if parts != 0 && x.Cols > 0 && !g.HasTableFeatures() {
		notes = append(notes, "Added "+prose.Count(x.Cols, "feature")+
			" to the node table as columns, since its own files cannot hold them.")
	}
	if g.Table().Label == "" && g.Labels().Classes != nil {
		parts |= withLabels
	}
	nodes, s := flatten(g, parts)
	edges, blank := edgesLike(g, like)
	if blank != nil && !g.Origin().KeepsFiles() { // Its generator has said so.
		notes = append(notes, "A synthetic graph's edges have no values of their own: "+
			"a weight is 1, and any other column is empty ("+prose.List(blank)+").")
	}
	s.Files = &like
	if like.Header != nil {
		edges = withMarkColumn(edges, g.Origin())
	}
	nodeForm := formLike(like.Nodes, !s.hasHeadlessNodes(), nodes)
	edgeForm := formLike(like.Edges, like.Header != nil, edges)
	nodeForm.rounds = g.Origin().Method != ""
	if formulas := append(nodeForm.formulaNotes(nodes), edgeForm.formulaNotes(edges)...); formulas != nil {
		s.Version = max(s.Version, apostrophesVersion)
		notes = append(notes, formulas[0])
	}
	if like.Lists != "" {
		s.ListWidth = x.Cols
		files = append(files, lineOutput(ctx, d.join(like.Lists), featureLists(g)))
	}
	files = append(files,
		nodeForm.output(ctx, d.join(like.Nodes.Name), nodes),
		edgeForm.output(ctx, d.join(like.Edges.Name), edges),
		lineOutput(ctx, d.join(sharing.SchemaName), toJSON(s)))
	if g.Origin().Simulated() {
		files = append(files, lineOutput(ctx, d.join(simulationFile), g.Origin().Guarantee))
	}
	return files, notes
}

// links returns those that go with a graph's files. A private method's has none, so that it is all that [Holds] sees.
func (d Destination) links(g *graph.Graph) []owned.File {
	if !d.imitates(g) || g.Origin().KeepsFiles() {
		return nil
	}
	return linksLike(withDistinctNames(d.Like))
}

// edgesLike returns the edges in the columns of the original's table, and the names of those that it could not fill.
func edgesLike(g *graph.Graph, like graph.Files) (columns []table.Column, blank []string) {
	own, m := edgeTable(g), g.NumEdges()
	for i := range max(len(like.Header), like.Ends[0]+1, like.Ends[1]+1, like.Weight+1) {
		name := edgeColumnName(like.Header, i)
		c := table.Column{Kind: table.Integer, Integers: slices.Repeat([]int64{1}, m)}
		switch end := slices.Index(like.Ends[:], i); {
		case end >= 0:
			c = own[end]
		case i == like.Weight && g.Weighted():
			c = own[2]
		default:
			blank = append(blank, name)
			if i != like.Weight {
				c.Missing = slices.Repeat([]bool{true}, m)
			}
		}
		c.Name = name
		columns = append(columns, c)
	}
	return columns, blank
}

// edgeColumnName calls a column of a plain graph's edge table by its number if the header has no cell for it.
func edgeColumnName(header []string, i int) string {
	if i < len(header) {
		return header[i]
	}
	return "column " + strconv.Itoa(i+1)
}

// featureLists returns the JSON that readFeatureLists reads.
func featureLists(g *graph.Graph) string {
	lists := map[string][]int64{}
	for v := range g.NumNodes() {
		lists[g.ID(v)] = append([]int64{}, nonzero(g.Features().Row(v))...) // Never null.
	}
	return toJSON(lists)
}
