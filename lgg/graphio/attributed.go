package graphio

import (
	"cmp"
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
// named values and may come in any order: GraphML, GEXF and GML.
type attributed struct {
	draft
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

func newAttributed() *attributed {
	return &attributed{numbers: map[string]int32{}, positions: map[string]int{}, ignored: map[string]bool{}}
}

func (a *attributed) node(id string) int32 {
	v, seen := a.numbers[id]
	if !seen {
		v = int32(a.n)
		a.numbers[id], a.ids, a.lines, a.n = v, append(a.ids, id), append(a.lines, 0), a.n+1
	}
	return v
}

func (a *attributed) declareNode(id string, line int) (int32, error) {
	if id == "" {
		return 0, fmt.Errorf("line %d: a node has no id", line)
	}
	v := a.node(id)
	if a.lines[v] > 0 {
		return 0, fmt.Errorf("line %d: the node %s was declared on line %d too", line, prose.Quote(id), a.lines[v])
	}
	a.lines[v] = line
	return v, nil
}

// declareColumn returns the position of the column of that name, adding it if
// it is new. The type is as GraphML and GEXF name it.
func (a *attributed) declareColumn(name, typeName string) int {
	c := rawColumn{name: name, isString: typeName == "string"}
	c.declared.Kind = map[string]table.Kind{"float": table.Real, "double": table.Real, "boolean": table.Boolean}[typeName]
	i, seen := a.positions[name]
	if !seen {
		a.positions[name], a.columns, a.values = len(a.columns), append(a.columns, c), append(a.values, nil)
		return len(a.columns) - 1
	}
	if old := &a.columns[i]; old.isString != c.isString || old.declared.Kind != c.declared.Kind { // The values must decide.
		*old = rawColumn{name: name}
	}
	return i
}

func (a *attributed) set(v int32, column int, text string) {
	a.values[column] = append(a.values[column], nodeValue{v, text})
}

func (a *attributed) declareEdge(source, target, weight string, line int) error {
	if source == "" || target == "" {
		return fmt.Errorf("line %d: an edge needs a source and a target", line)
	}
	w, ok := parseReal(cmp.Or(strings.TrimSpace(weight), "1"), '.')
	if !ok {
		return fmt.Errorf("line %d: the weight %s is not a finite number", line, prose.Quote(weight))
	}
	a.addEdge(a.node(source), a.node(target))
	a.weights = append(a.weights, w)
	return nil
}

// isWeight reports whether an edge's value of that name is its weight, and remembers it as ignored if not.
func (a *attributed) isWeight(name string, options Options, usual ...string) bool {
	if options.Weight == name || options.Weight == "" && slices.Contains(usual, strings.ToLower(name)) {
		return true
	}
	a.ignored[name] = true
	return false
}

// finish lays the values out in columns. A node without one takes the column's default.
func (a *attributed) finish(defaults map[int]string) (*draft, error) {
	if err := sys.CheckMemory("its table of attributes", 32*float64(a.n)*float64(len(a.columns))); err != nil {
		return nil, err
	}
	for i := range a.columns {
		c := &a.columns[i]
		c.cells, c.lines = slices.Repeat([]string{defaults[i]}, a.n), a.lines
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
		a.note("Ignored %s of the edges: %s.", prose.Count(len(a.ignored), "attribute"), prose.List(slices.Sorted(maps.Keys(a.ignored))))
	}
	return &a.draft, nil
}
