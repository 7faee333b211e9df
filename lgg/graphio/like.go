package graphio

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
	"github.com/lgg-go/lggbench/lgg/table"
)

// tableFile describes the table's file. Columns between blanks are written back
// between tabs, which can hold a missing value.
func (r *tableReader) tableFile(f file) graph.TableFile {
	t := graph.TableFile{Name: filepath.Base(f.name)}
	if r.separator == blanks {
		t.Separator = "\t"
	} else if r.stored == nil {
		t.Separator = string(rune(r.separator))
	}
	return t
}

// imitates reports whether g is to be written in the files of the graph that it stands for.
// No guarantee covers their names and headers, so a private method's graph never is.
func (d Destination) imitates(g *graph.Graph) bool {
	if g.Origin().Released() || g.Origin().Simulated() {
		return false
	}
	return d.isFolder() && d.Tables == "" && d.Like.Edges.Name != "" && d.Like.Nodes.Name != "" && g.Table().ID != ""
}

// checkApart refuses a folder that holds the original, whose files would be overwritten or handed over with it.
func (d Destination) checkApart() error {
	folder, err := os.Stat(d.Path)
	for _, path := range d.Like.Paths {
		for ; err == nil && folder.IsDir() && path != filepath.Dir(path); path = filepath.Dir(path) {
			if info, missing := os.Stat(path); missing == nil && os.SameFile(folder, info) {
				return fmt.Errorf("%s holds the original graph; write its stand-in to a folder of its own", d.Path)
			}
		}
	}
	return nil
}

// writeLike writes the original's files, with its columns and no others. If they are not called
// edges.csv and nodes.csv, links of those names lead to them, for scripts that serve any graph.
func (d Destination) writeLike(ctx context.Context, g *graph.Graph) (notes []string, err error) {
	like, parts := d.Like, withFeatures
	if x := g.Features(); like.Lists != "" && x.Cols > 0 && all(x.Data, func(value float32) bool { return value == 0 || value == 1 }) {
		parts = 0
	} else if like.Lists = ""; x.Cols > 0 && !g.HasTableFeatures() {
		notes = append(notes, fmt.Sprintf("Added %s to the node table as columns, since its own files cannot hold them.", prose.Count(x.Cols, "feature")))
	}
	if g.Table().Label == "" && g.Labels().Classes != nil {
		parts |= withLabels
	}
	if like.Nodes.Name == like.Edges.Name {
		like.Nodes.Name = "nodes-" + like.Nodes.Name
	}
	nodes, s := flatten(g, parts)
	edges, blank := edgesLike(g, like)
	if blank != nil {
		notes = append(notes, fmt.Sprintf("A stand-in's edges have no values of their own: a weight is 1, and any other column is empty (%s).", prose.List(blank)))
	}
	var files []outputFile
	if s.Files = &like; like.Lists != "" {
		s.ListWidth = g.Features().Cols
		files = append(files, outputFile{filepath.Join(d.Path, like.Lists), func(w *bufio.Writer) error { return writeFeatureLists(w, g) }})
	}
	table := func(f graph.TableFile, columns []table.Column, header bool) outputFile {
		write := tableWriter(writeParquet)
		if f.Separator != "" {
			write = delimited(f.Separator[0], header)
		}
		return write.file(ctx, filepath.Join(d.Path, f.Name), columns)
	}
	files = append(files, table(like.Nodes, nodes, true), table(like.Edges, edges, like.Header != nil))
	files = append(files, textFile(filepath.Join(d.Path, sharing.SchemaName), s.String()))
	if err := writeFiles(ctx, files...); err != nil {
		return nil, err
	}
	for usualName, f := range map[string]graph.TableFile{"nodes.csv": like.Nodes, "edges.csv": like.Edges} {
		if link := filepath.Join(d.Path, usualName); f.Separator == "," && !(file{name: f.Name}).gzipped() && usualName != like.Edges.Name && usualName != like.Nodes.Name {
			_ = os.Remove(link)
			_ = os.Symlink(f.Name, link) // Not every file system has links, and nothing needs them.
		}
	}
	return slices.Concat(notes, formulaWarning(nodes), formulaWarning(edges)), nil
}

// edgesLike returns the edges in the columns of the original's table, and the names of those that it could not fill.
func edgesLike(g *graph.Graph, like graph.Files) (columns []table.Column, blank []string) {
	own, m := edgeTable(g), g.NumEdges()
	for i := range max(len(like.Header), like.Ends[0]+1, like.Ends[1]+1, like.Weight+1) {
		name := "column " + strconv.Itoa(i+1)
		if i < len(like.Header) {
			name = like.Header[i]
		}
		c := table.Column{Kind: table.Integer, Integers: slices.Repeat([]int64{1}, m)}
		switch end := slices.Index(like.Ends[:], i); {
		case end >= 0:
			c = own[end]
		case i == like.Weight && g.Weighted():
			c = own[2]
		default:
			if blank = append(blank, name); i != like.Weight {
				c.Missing = slices.Repeat([]bool{true}, m)
			}
		}
		c.Name = name
		columns = append(columns, c)
	}
	return columns, blank
}

// writeFeatureLists writes what readFeatureLists reads.
func writeFeatureLists(w *bufio.Writer, g *graph.Graph) error {
	lists := map[string][]int{}
	for v := range g.NumNodes() {
		ones := []int{}
		for j, value := range g.Features().Row(v) {
			if value != 0 {
				ones = append(ones, j)
			}
		}
		lists[g.ID(v)] = ones
	}
	return json.NewEncoder(w).Encode(lists)
}
