package report

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/eval/leak"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	keptwork "github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/owned"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A File is one that a graph was read from, or the graph itself if it was not read.
type File struct {
	Of     string `json:"of"` // [result.Original] or [Synthetic].
	Name   string `json:"name"`
	SHA256 string `json:"sha256"` // For a graph, its [graph.Graph.Digest].
}

// digestFiles lists the files of a graph, which is that of the given method.
func (r *Report) digestFiles(ctx context.Context, of string, g *graph.Graph) error {
	if g.Files().Paths == nil {
		r.Files = append(r.Files, File{of, "the graph " + g.Name() + ", which is in no file", g.Digest()})
	}
	for _, root := range g.Files().Paths {
		target, err := filepath.EvalSymlinks(root)
		if err != nil {
			return err
		}
		err = filepath.WalkDir(target, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !isOwnFile(path) || filepath.Base(path) == owned.RecordName {
				return err
			}
			within, _ := filepath.Rel(target, path)
			digest, err := fileDigest(ctx, path)
			r.Files = append(r.Files, File{of, filepath.Join(filepath.Base(root), within), hex.EncodeToString(digest)})
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func fileDigest(ctx context.Context, path string) ([]byte, error) {
	return keptwork.Do(ctx, keptwork.Key{"file digest", path}, func(ctx context.Context) ([]byte, error) {
		keptwork.Reads(ctx, path)
		return sys.FileDigest(path)
	})
}

// isOwnFile reports whether path is a regular file, and no link that repeats another file of its folder.
func isOwnFile(path string) bool {
	link, _ := os.Readlink(path)
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && !filepath.IsLocal(link)
}

// A source is a file that the synthetic graph needs to open.
type source struct {
	Name, Size, SHA256 string // Its name is that in a folder which is handed over.
	path               string
}

// findSources learns which files the synthetic graph was read from, and what in them was ignored.
func (r *Report) findSources(ctx context.Context) error {
	found, err := graphio.SourcesOf(ctx, r.synthetic)
	r.ignored, r.noSources = found.Unread, err
	for _, name := range slices.Sorted(maps.Keys(found.Paths)) {
		path := found.Paths[name]
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		digest, err := fileDigest(ctx, path)
		if err != nil {
			return err
		}
		r.sources = append(r.sources,
			source{name, prose.Count(int(info.Size()), "byte"), hex.EncodeToString(digest), path})
	}
	return ctx.Err()
}

// unreadText returns, as a column for each file of delimited text, what is in it and is no part of the graph: its
// comments and, if any column was ignored, the cells of the edge table that are no ids. A schema is taken whole.
func (r *Report) unreadText() (columns []table.Column, err error) {
	edges := r.synthetic.Files().Edges
	ids := map[string]bool{}
	for v := 0; v < r.synthetic.NumNodes() && r.ignored != nil; v++ {
		ids[r.synthetic.ID(v)] = true
	}
	for _, s := range r.sources {
		schema := isSchemaOf(r.synthetic, filepath.Base(s.Name))
		if !schema && !slices.Contains([]string{".csv", ".tsv", ".txt"}, strings.ToLower(filepath.Ext(s.Name))) {
			continue
		}
		data, err := os.ReadFile(s.path)
		if err != nil {
			return nil, err
		}
		c := table.Column{Name: s.Name, Kind: table.Text}
		for line := range strings.Lines(string(data)) {
			if schema || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "%") {
				c.Texts = append(c.Texts, line)
			} else if r.ignored != nil && filepath.Base(s.Name) == edges.Name {
				cells := strings.Split(strings.TrimSpace(line), cmp.Or(edges.Separator, " "))
				c.Texts = append(c.Texts, slices.DeleteFunc(cells, func(cell string) bool { return ids[cell] })...)
			}
		}
		if c.Len() > 0 {
			columns = append(columns, c)
		}
	}
	return columns, nil
}

// uninspected describes what would leave with the synthetic graph, and no test for leaks has seen.
func (r *Report) uninspected() (sentences []string) {
	if r.noSources != nil && r.synthetic.Files().Paths != nil {
		return []string{fmt.Sprintf("The files may hold more than was tested, since %v.", r.noSources)}
	}
	if r.ignored != nil {
		sentences = append(sentences,
			"Part of the files was not read, and could hold real data. "+strings.Join(r.ignored, " ")+
				" Look there yourself.")
	}
	if r.uncompared != nil {
		sentences = append(sentences, "Part of the copy was not compared with the real data, and could be real. "+
			strings.Join(r.uncompared, " "))
	}
	if r.hasUntestedWeights() && weightsVary(r.original) && r.Release == nil {
		sentences = append(sentences,
			"No test looks for the real links' weights among the copy's. Look there yourself.")
	}
	var strays []string
	for _, f := range r.Files {
		isRead := func(s source) bool { return s.SHA256 == f.SHA256 }
		isSheet := r.hasOwnSheet && filepath.Base(f.Name) == sharing.SheetName
		if f.Of == Synthetic && r.sources != nil && !isSheet && !slices.ContainsFunc(r.sources, isRead) {
			strays = append(strays, f.Name)
		}
	}
	if strays != nil {
		sentences = append(sentences, "What is in "+prose.List(strays)+", in its folder, was not read. "+
			"Look there yourself, or let --handover leave it out.")
	}
	return sentences
}

// hasUntestedWeights reports whether the copy has weights, and they are not a column of two typed graphs.
func (r *Report) hasUntestedWeights() bool {
	return weightsVary(r.synthetic) && (!r.original.Typed() || !r.synthetic.Typed())
}

// copiedFile is the key of a finding of [Report.copiedFiles].
const copiedFile = "file"

var digestOfNothing = fmt.Sprintf("%x", sha256.Sum256(nil))

// copiedFiles finds each file of the synthetic graph that is one of the original's, and may not be.
func (r *Report) copiedFiles() (findings leak.Findings) {
	for _, f := range r.Files {
		isOriginal := func(own File) bool {
			return own.Of != Synthetic && own.SHA256 == f.SHA256 && !r.mayBeCopied(own)
		}
		if f.Of == Synthetic && f.SHA256 != digestOfNothing && slices.ContainsFunc(r.Files, isOriginal) {
			sentence := prose.Quote(f.Name) + " is an exact copy of one of the original's files."
			findings = append(findings, leak.Finding{Key: copiedFile, Subject: "Whole files", Leak: sentence})
		}
	}
	return findings
}
