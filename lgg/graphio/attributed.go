package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// An attributed collects the nodes and edges of a format in which both carry
// named values and may come in any order: GraphML, GEXF and GML. Its errors leave the line to the caller.
type attributed struct {
	draft
	options   Options
	graphs    int
	defaults  map[int]string // Of each column.
	numbers   map[string]int32
	lines     []int // Where each node was declared; 0 while only edges have named it.
	positions map[string]int
	values    [][]nodeValue // For each column.
	ignored   map[string]bool
}

type nodeValue struct {
	node int32
	text string
}

func newAttributed(options Options) *attributed {
	return &attributed{
		options: options, defaults: map[int]string{},
		numbers: map[string]int32{}, positions: map[string]int{}, ignored: map[string]bool{},
	}
}

func (a *attributed) startGraph() error {
	a.graphs++
	if a.graphs > 1 {
		return errors.New("a second graph starts here, and lgg works on one")
	}
	return nil
}

func (a *attributed) node(id string) int32 {
	v, seen := a.numbers[id]
	if !seen {
		v = int32(a.n)
		a.n++
		a.numbers[id] = v
		a.ids = append(a.ids, id)
		a.lines = append(a.lines, 0)
	}
	return v
}

func (a *attributed) declareNode(id string, line int) (int32, error) {
	if id == "" {
		return 0, errors.New("a node has no id")
	}
	v := a.node(id)
	if a.lines[v] > 0 {
		return 0, fmt.Errorf("the node %s was declared on line %d too", prose.Quote(id), a.lines[v])
	}
	a.lines[v] = line
	return v, nil
}

// declareColumn returns the position of the column of that name, adding it if
// it is new. The type is as GraphML and GEXF name it.
func (a *attributed) declareColumn(name, typeName string) int {
	c := textColumn(name, nil)
	switch typeName {
	case "string":
		c.isString = true
	case "float", "double":
		c.Kind = table.Real
	case "boolean":
		c.Kind = table.Boolean
	}
	i, seen := a.positions[name]
	if !seen {
		i = len(a.columns)
		a.positions[name] = i
		a.columns = append(a.columns, c)
		a.values = append(a.values, nil)
	}
	if old := &a.columns[i]; old.isString != c.isString || old.Kind != c.Kind {
		*old = textColumn(name, nil) // The values must decide.
	}
	return i
}

func (a *attributed) set(v int32, column int, text string) {
	a.values[column] = append(a.values[column], nodeValue{v, text})
}

func (a *attributed) declareEdge(source, target, weight string) error {
	if source == "" || target == "" {
		return errors.New("an edge needs a source and a target")
	}
	w, ok := parseReal(cmp.Or(strings.TrimSpace(weight), "1"), '.')
	if !ok {
		return fmt.Errorf("the weight %s is not a finite number", prose.Quote(weight))
	}
	a.addWeightedEdge(a.node(source), a.node(target), w)
	return nil
}

// isWeight reports whether an edge's value of that name is its weight, and remembers it as ignored if not.
func (a *attributed) isWeight(name string, synonyms ...string) bool {
	lower := strings.ToLower(name)
	if a.options.Weight == name || a.options.Weight == "" && (lower == "weight" || slices.Contains(synonyms, lower)) {
		return true
	}
	a.ignored[name] = true
	return false
}

// finish lays the values out in columns. A node without one takes the column's default.
func (a *attributed) finish() (*draft, error) {
	if err := sys.CheckMemory("its table of attributes", 32*float64(a.n)*float64(len(a.columns))); err != nil {
		return nil, err
	}
	for i := range a.columns {
		c := &a.columns[i]
		c.cells = slices.Repeat([]string{a.defaults[i]}, a.n)
		c.lines = a.lines
		for _, value := range a.values[i] {
			c.cells[value.node] = value.text
		}
	}
	if v := slices.Index(a.lines, 0); v >= 0 {
		a.note("Added the nodes that only edges name, such as %s.", prose.Quote(a.ids[v]))
		a.source = graph.PartlyDeclared
		if slices.Max(a.lines) == 0 {
			a.source = graph.FromEdges
		}
	}
	if len(a.ignored) > 0 {
		names := slices.Sorted(maps.Keys(a.ignored))
		a.note("Ignored %s of the edges: %s.", prose.Count(len(names), "attribute"), prose.List(names))
	}
	return &a.draft, nil
}
