// Package schemafile reads and writes graph.toml, which describes a graph as tables, and columns that point
// at another table's ids. It checks all that can be checked without opening the tables.
package schemafile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/stricttoml"
	"github.com/lgg-go/lggbench/lgg/internal/versioned"
)

// Name is that of the schema in a graph's folder.
const Name = "graph.toml"

// Version is the latest of the format. It rises with any change that an earlier reader would misread.
const Version = 1

// A Schema describes a graph's tables.
type Schema struct {
	// Version is set in one that lgg wrote with its tables, whose cells are then spelled as they were meant.
	Version   int
	Origin    graph.Origin
	NodesFrom graph.NodeSource // If the nodes were not declared, whatever the tables suggest.
	Tables    []*Table
}

// A Table is a node set, or else an edge list.
type Table struct {
	Name    string            `toml:"-"`
	Files   Paths             `toml:"file"`
	ID      string            `toml:"id"`
	Links   []Link            `toml:"-"` // In the order in which they were written.
	Columns map[string]Column `toml:"-"`
	Rules   []string          `toml:"rules"`
	Public  bool              `toml:"public"`

	EmptyLink Word `toml:"empty_link"` // What a link has in place of no id.

	Label     string `toml:"label"`
	Unlabeled Word   `toml:"unlabeled"`
	Split     string `toml:"split"`
	Arrays    Arrays `toml:"arrays"`

	Directed *bool  `toml:"directed"`
	Weight   string `toml:"weight"`
	Time     string `toml:"time"`
	Unit     string `toml:"unit"`
	Dated    *bool  `toml:"dated"`

	Header    Word     `toml:"header"`
	Names     []string `toml:"names"`
	Separator string   `toml:"separator"`
	Encoding  string   `toml:"encoding"`
	Dates     string   `toml:"dates"`
	Decimal   string   `toml:"decimal"`

	Doubts map[string]string `toml:"-"` // Of a guess: why the line with each key may be wrong.
}

// A Link is a column that holds ids of a table.
type Link struct{ Column, To string }

// Arrays are the paths of NumPy files that describe a node set.
type Arrays struct {
	Features   string `toml:"features"`
	Labels     string `toml:"labels"`
	Train      string `toml:"train"`
	Validation string `toml:"validation"`
	Test       string `toml:"test"`
}

// ByKey returns the paths that are set.
func (a Arrays) ByKey() map[string]string {
	paths := map[string]string{
		"features": a.Features, "labels": a.Labels, "train": a.Train, "validation": a.Validation, "test": a.Test,
	}
	maps.DeleteFunc(paths, func(_, path string) bool { return path == "" })
	return paths
}

// IsEdgeList reports whether each row is an edge, and not a node.
func (t *Table) IsEdgeList() bool { return t.ID == "" && len(t.Links) == 2 }

// Table returns the table of that name, or nil.
func (s *Schema) Table(name string) *Table {
	if i := slices.IndexFunc(s.Tables, func(t *Table) bool { return t.Name == name }); i >= 0 {
		return s.Tables[i]
	}
	return nil
}

// Paths are one path or a list of them. Each may be a pattern.
type Paths []string

// UnmarshalTOML takes a string, or an array of them.
func (p *Paths) UnmarshalTOML(value any) error {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		path, _ := item.(string)
		if path == "" {
			return errors.New("it should be a path, or a list of paths")
		}
		*p = append(*p, path)
	}
	return nil
}

// A Word is text that may be written as a number or a truth value.
type Word string

// UnmarshalTOML takes any single value.
func (w *Word) UnmarshalTOML(value any) error {
	switch value.(type) {
	case string, int64, float64, bool:
		*w = Word(fmt.Sprint(value))
		return nil
	}
	return errors.New("it should be a word or a number")
}

// Parse reads and checks a schema.
func Parse(text string) (*Schema, error) {
	var head struct{ Version int }
	found, _ := toml.Decode(text, &head) // Decoding the whole reports what is wrong.
	if err := versioned.Check("the schema", cmp.Or(head.Version, Version), Version); err != nil {
		return nil, err
	}
	var whole struct {
		Version   int                       `toml:"version"`
		Origin    graph.Origin              `toml:"origin"`
		NodesFrom graph.NodeSource          `toml:"nodes_from"`
		Tables    map[string]map[string]any `toml:"tables"`
	}
	if err := stricttoml.Decode([]byte(text), &whole); err != nil {
		return nil, err
	}
	s := &Schema{Version: whole.Version, Origin: whole.Origin, NodesFrom: whole.NodesFrom}
	for _, name := range keysBelow(found, "tables") {
		t, err := parseTable(whole.Tables[name], keysBelow(found, "tables", name, "links"))
		if err != nil {
			return nil, InTable(name, err)
		}
		t.Name = name
		s.Tables = append(s.Tables, t)
	}
	return s, s.Check()
}

// InTable says which table an error is about, if there is one.
func InTable(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("in [tables.%s], %w", key(name), err)
}

// keysBelow returns the keys of a table in the order in which they were written.
func keysBelow(found toml.MetaData, path ...string) (names []string) {
	seen := map[string]bool{}
	for _, k := range found.Keys() {
		if len(k) > len(path) && slices.Equal([]string(k[:len(path)]), path) && !seen[k[len(path)]] {
			seen[k[len(path)]] = true
			names = append(names, k[len(path)])
		}
	}
	return names
}

func parseTable(keys map[string]any, linkOrder []string) (*Table, error) {
	var written struct {
		Table
		Targets map[string]string `toml:"links"`
		Kinds   map[string]any    `toml:"columns"`
	}
	if err := stricttoml.DecodeTable(keys, &written); err != nil {
		return nil, err
	}
	t := &written.Table
	if keys["links"] != nil && len(linkOrder) == 0 && written.Targets == nil {
		return nil, errors.New(`links should be a table such as { customer_id = "customers" }`)
	}
	if keys["columns"] != nil && written.Kinds == nil {
		return nil, errors.New(`columns should be a table such as { born = "date" }`)
	}
	for _, column := range linkOrder {
		t.Links = append(t.Links, Link{column, written.Targets[column]})
	}
	t.Columns = map[string]Column{}
	for _, name := range slices.Sorted(maps.Keys(written.Kinds)) {
		c, err := parseColumn(written.Kinds[name])
		if err != nil {
			return nil, fmt.Errorf("for the column %q: %w", name, err)
		}
		t.Columns[name] = c
	}
	t.Header = cmp.Or(map[Word]Word{"true": "yes", "false": "no"}[t.Header], t.Header)
	return t, nil
}
