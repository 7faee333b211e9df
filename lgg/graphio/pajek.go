package graphio

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// readPajek reads Pajek's *Vertices, and its *Edges, *Arcs, *Edgeslist,
// *Arcslist and *Matrix. Vertices go by their labels if all have distinct ones.
func readPajek(ctx context.Context, in input, _ Options) (*draft, error) {
	p := &pajekReader{draft: &draft{}, scanner: scanner{rest: in.text, separator: blanks}, vertices: -1, names: map[int32]string{}}
	for p.nextData() {
		var err error
		if strings.HasPrefix(p.fields[0], "*") {
			err = p.startSection()
		} else {
			err = p.readRecord()
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	if p.err != nil || p.vertices < 0 {
		return nil, cmp.Or(p.err, errNoVertices)
	}
	if !p.hasEdgeSection && len(p.names) > 0 {
		return nil, errors.New("the file ends before *Edges or *Arcs, so it is cut short")
	}
	if err := p.numberFromOne(p.vertices); err != nil {
		return nil, err
	}
	if len(p.names) > 0 {
		labels := make([]string, p.n)
		for number, name := range p.names {
			labels[number-1] = name
		}
		p.nameNodes(labels)
	}
	return p.draft, nil
}

var errNoVertices = errors.New("a Pajek file starts with *Vertices; if this is an edge list, set the option format to edgelist")

type pajekReader struct {
	*draft
	scanner
	section        string
	vertices       int64
	firstMode      int32 // The number of vertices on the first side, if there are two.
	names          map[int32]string
	matrixRow      int32
	hasEdgeSection bool
}

func (p *pajekReader) startSection() error {
	previous := p.section
	p.section, p.matrixRow = strings.ToLower(p.fields[0]), 0
	switch p.section {
	case "*network":
	case "*vertices":
		if previous == "*partition" || previous == "*vector" || previous == "*permutation" {
			p.section = previous
			return nil
		}
		n, err := strconv.ParseUint(p.field(1), 10, 62)
		if err != nil || p.vertices >= 0 {
			return p.errorf("*Vertices should come once, with their number")
		}
		p.vertices = int64(n)
		p.firstMode, _ = plainNumber(p.field(2))
	case "*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix":
		p.hasEdgeSection = true
	default:
		p.note("Ignored the section %s.", prose.Quote(p.fields[0]))
	}
	return nil
}

func (p *pajekReader) readRecord() error {
	if p.vertices < 0 {
		return p.errorf("%w", errNoVertices)
	}
	switch p.section {
	case "*matrix":
		return p.readMatrixRow()
	case "*vertices", "*edges", "*arcs", "*edgeslist", "*arcslist":
	default:
		return nil
	}
	u, err := p.nodeNumber(0, p.vertices)
	if p.section == "*vertices" || err != nil {
		p.names[u] = p.field(1)
		return err
	}
	p.directed = p.directed || strings.HasPrefix(p.section, "*arcs")
	weight, ends := 1.0, len(p.fields)
	if !strings.HasSuffix(p.section, "list") {
		// Drawing options, such as c Blue, may take the place of the weight.
		if ends = 2; len(p.fields) > 2 && (len(p.fields) == 3 || isNumber(p.fields[2])) {
			weight, err = p.weight(2)
		}
	}
	for i := 1; i < ends && err == nil; i++ {
		var v int32
		v, err = p.nodeNumber(i, p.vertices)
		p.edges, p.weights = append(p.edges, graph.Edge{U: u, V: v}), append(p.weights, weight)
	}
	return err
}

func (p *pajekReader) readMatrixRow() error {
	rows := cmp.Or(int64(p.firstMode), p.vertices)
	if p.matrixRow++; int64(p.matrixRow) > min(rows, p.vertices) || int64(len(p.fields)) != p.vertices-int64(p.firstMode) {
		return p.errorf("the matrix should be %d by %d", rows, p.vertices-int64(p.firstMode))
	}
	for i := range p.fields {
		weight, err := p.weight(i)
		if err != nil {
			return err
		}
		if weight != 0 {
			p.edges, p.weights = append(p.edges, graph.Edge{U: p.matrixRow, V: p.firstMode + int32(i) + 1}), append(p.weights, weight)
		}
	}
	return nil
}

// nameNodes makes labels the ids if each node has its own, and otherwise keeps them as a column.
func (d *draft) nameNodes(labels []string) {
	if !slices.Contains(labels, "") && checkDistinct("", labels) == nil {
		d.ids = labels
		return
	}
	d.note("The nodes go by their numbers, since their labels are missing or repeat.")
	d.columns = append(d.columns, rawColumn{name: "label", cells: labels, isString: true})
}
