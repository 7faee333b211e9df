package graph

import (
	"fmt"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Table returns the node table. It has no columns if the graph has none. Replacing the ids, labels
// or split drops the column that they came from, so that the table never reveals what they no longer do.
func (g *Graph) Table() table.Table { return g.table }

// WithTable gives the graph a node table, whose columns have distinct names and
// a row for each node. It changes no id, label or feature: see [Graph.WithTableFeatures].
func (g *Graph) WithTable(t table.Table) (*Graph, error) {
	if err := t.Check(g.NumNodes()); err != nil {
		return nil, err
	}
	h := *g
	h.table, h.first = t, table.Table{}
	h.reading = g.reading.forTable(g.table, t)
	h.derived = false
	h.everDerived = g.derived || g.everDerived
	if t.Columns != nil {
		h.takeAsPrivate()
	}
	return &h, nil
}

// WithTableFeatures replaces the features by an encoding of the node table,
// column after column, each as its [table.Use] says. Nothing is scaled: package gnn does that.
func (g *Graph) WithTableFeatures() (*Graph, error) {
	h, err := g.encodedLike(g.table)
	if err == nil {
		h.derived = h.features.Cols > 0
	}
	return h, err
}

// encodedLike is [Graph.WithTableFeatures] with the encoding of another table, whose columns
// g's must include.
func (g *Graph) encodedLike(t table.Table) (*Graph, error) {
	encoder, err := g.table.Encoder(t)
	if err != nil {
		return nil, err
	}
	what := fmt.Sprintf("encoding the node table as %d features", encoder.Width)
	if err := sys.CheckMemory(what, 4*float64(encoder.Width)*float64(g.NumNodes())); err != nil {
		return nil, err
	}
	h, err := g.WithFeatures(encode(encoder, g.NumNodes()))
	if err != nil {
		return nil, err
	}
	return h.WithPublic(g.provenance.Public), nil
}

func encode(encoder table.Encoder, rows int) Matrix {
	x := NewMatrix(rows, encoder.Width)
	for v := range x.Rows {
		encoder.Encode(v, x.Row(v))
	}
	return x
}

// HasTableFeatures reports whether the features are those that [Graph.WithTableFeatures] derived.
func (g *Graph) HasTableFeatures() bool { return g.derived }

// AlignedWith encodes a synthetic graph's features as its original's are, so that a model trained on either
// fits the other, even if one lacks a category or has no missing value. That needs the features of both to come
// from their node tables, and g to have the original's columns. It also applies [Graph.WithClassNamesOf].
// If there is nothing to align, it returns g itself.
func (g *Graph) AlignedWith(original *Graph) *Graph {
	g = g.WithClassNamesOf(original)
	if g.derived && original.derived {
		if aligned, err := g.encodedLike(original.table); err == nil {
			return aligned
		}
	}
	return g
}
