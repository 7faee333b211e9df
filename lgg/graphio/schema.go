package graphio

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/versioned"
	"github.com/lgg-go/lggbench/lgg/table"
)

// schemaKey is what an npz file and a GraphML graph call their schema.
const schemaKey = "lgg"

// schemaVersion is that of all that lgg writes of a graph: the schema, and the arrays, attributes
// or files that it comes with. It rises with any change that an earlier reader would misread.
// Version 2 added a column's notation and identifier, and the apostrophe before a formula in delimited text.
// A graph without those is written as version 1.
const schemaVersion = 2

// typedVersion is that of the schema in a typed graph's folder, which only marks it as lgg's and gives its origin.
// An earlier lgg then refuses the folder, and does not flatten its tables.
const typedVersion = 3

// A schema is what lgg writes beside a graph's columns, as JSON, so that it
// reads back the same. Other programs can do without it.
type schema struct {
	Version int          `json:"version"`
	Nodes   int64        `json:"nodes"`
	Origin  graph.Origin `json:"origin,omitzero"`

	NodesFrom string `json:"nodes_from"` // A [graph.NodeSource], or nodesFromList.

	// Columns are those of the node table. The fields below may name others,
	// which were added to hold ids, labels, the split or features.
	Columns       []columnSchema `json:"columns,omitempty"`
	ID            string         `json:"id,omitempty"`
	Label         string         `json:"label,omitempty"`
	Classes       []string       `json:"classes,omitempty"`
	Split         string         `json:"split,omitempty"`
	Features      []string       `json:"features,omitempty"`
	TableFeatures bool           `json:"table_features,omitempty"`

	// Files are set if a synthetic graph was written in the layout of its original's.
	Files     *graph.Files `json:"files,omitempty"`
	ListWidth int          `json:"list_width,omitempty"` // How many features its lists number.
}

type columnSchema struct {
	Name   string     `json:"name"`
	Kind   table.Kind `json:"kind"`
	Levels []string   `json:"levels,omitempty"`
	Layout string     `json:"layout,omitempty"`

	Notation   *table.Notation `json:"notation,omitempty"`
	Identifier bool            `json:"identifier,omitempty"`
}

const nodesFromList = "list"

// nodeSource takes a graph that does not give its source, and has nothing but edges, for a converted edge list.
func (s schema) nodeSource() graph.NodeSource {
	switch {
	case s.NodesFrom == nodesFromList:
		return graph.Declared
	case s.NodesFrom == "" && s.Columns == nil && s.Classes == nil && s.Features == nil && s.Origin == graph.Origin{}:
		return graph.FromEdges
	}
	return graph.NodeSource(s.NodesFrom)
}

// toJSON is for values that hold nothing that JSON cannot.
func toJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// parseSchema looks at the version first, since a later one may mean something else by any other key.
func parseSchema(text string) (*schema, error) { return parseSchemaUpTo(text, schemaVersion) }

func parseSchemaUpTo(text string, latest int) (*schema, error) {
	if err := versioned.CheckJSON("its schema", []byte(text), latest); err != nil {
		return nil, err
	}
	s := &schema{}
	if err := json.Unmarshal([]byte(text), s); err != nil {
		return nil, damaged(err)
	}
	return s, nil
}

// What a format cannot hold but in columns.
const (
	withIDs = 1 << iota
	withLabels
	withFeatures
)

// flatten returns the node table with columns added for what it lacks of the
// graph's ids, labels and split, and features, and the schema that tells them apart.
func flatten(g *graph.Graph, parts int) ([]table.Column, schema) {
	t := g.Table()
	s := schema{
		Version: schemaVersion, Nodes: int64(g.NumNodes()), Origin: g.Origin(), TableFeatures: g.HasTableFeatures(),
		ID: t.ID, Label: t.Label, Split: t.Split, Classes: g.Labels().Classes,
		NodesFrom: cmp.Or(string(g.NodeSource()), nodesFromList),
	}
	if t.Plain() {
		s.Version = 1
	}
	taken := map[string]bool{}
	for _, c := range t.Columns {
		s.Columns = append(s.Columns, columnSchema{c.Name, c.Kind, c.Levels, c.Layout, c.Notation, c.Identifier})
		taken[c.Name] = true
	}
	var added []table.Column
	add := func(name string, c table.Column) string {
		for taken[name] {
			name += "_"
		}
		taken[name] = true
		c.Name = name
		added = append(added, c)
		return name
	}
	if parts&withIDs != 0 && s.ID == "" {
		s.ID = add("id", idColumn(g.NumNodes(), g.IDs()))
	}
	if parts&withLabels != 0 && s.Label == "" && s.Classes != nil {
		s.Label = add("label", categoryColumn(s.Classes, g.Labels().Of, 0))
	}
	if parts&withLabels != 0 && s.Split == "" && g.Split() != nil {
		s.Split = add("split", categoryColumn(roleNames[1:], g.Split(), graph.Train))
	}
	before := len(added)
	for j := 0; parts&withFeatures != 0 && !s.TableFeatures && j < g.Features().Cols; j++ {
		s.Features = append(s.Features, add("feature_"+strconv.Itoa(j), featureColumn(g.Features(), j)))
	}
	return slices.Concat(added[:before], t.Columns, added[before:]), s
}

// idColumn holds integers if every id is one in its plain spelling, or the numbers of n nodes if ids is nil.
func idColumn(n int, ids []string) table.Column {
	c := table.Column{Kind: table.Integer, Integers: countTo[int64](n)}
	for v, id := range ids {
		c.Integers[v], _ = strconv.ParseInt(id, 10, 64)
		if c.Cell(v) != id {
			return table.Column{Kind: table.Text, Texts: ids}
		}
	}
	return c
}

func countTo[T int | int64](n int) []T {
	numbers := make([]T, n)
	for i := range numbers {
		numbers[i] = T(i)
	}
	return numbers
}

// categoryColumn gives each node the level of its code, which counts from first. A lower code is a missing value.
func categoryColumn[Code int32 | graph.Role](levels []string, codes []Code, first Code) table.Column {
	rows := make([]int, len(codes))
	for v, code := range codes {
		rows[v] = int(code) - int(first)
	}
	return table.Column{Kind: table.Category, Levels: levels, Integers: countTo[int64](len(levels))}.Rows(rows)
}

// featureColumn gives each feature the fewest digits that identify it.
func featureColumn(x graph.Matrix, j int) table.Column {
	c := table.Column{Kind: table.Real, Reals: make([]float64, x.Rows)}
	for v := range c.Reals {
		c.Reals[v] = widen(x.Row(v)[j], math.MaxFloat64)
	}
	return c
}
