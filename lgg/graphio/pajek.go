package graphio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// readPajek reads Pajek's *Vertices, and its *Edges, *Arcs, *Edgeslist,
// *Arcslist and *Matrix. Vertices go by their labels if all have distinct ones.
func readPajek(ctx context.Context, in input, _ Options) (*draft, error) {
	p := &pajekReader{scanner: scanner{rest: in.text, separator: blanks}, vertices: -1, names: map[int32]string{}}
	for p.nextData() {
		switch {
		case strings.HasPrefix(p.fields[0], "*"):
			p.startSection()
		case p.vertices < 0:
			p.fail("%w", errNoVertices)
		case p.section == "*vertices":
			p.names[p.nodeNumber(0, p.vertices)] = p.field(1)
		case p.section == "*matrix":
			p.readMatrixRow()
		case slices.Contains(pajekEdgeSections, p.section):
			p.readEdges()
		}
		p.poll(ctx)
	}
	switch {
	case p.err != nil:
		return nil, p.err
	case p.vertices < 0:
		return nil, errNoVertices
	case !p.hasEdgeSection && len(p.names) > 0:
		return nil, fmt.Errorf("the file ends before *Edges or *Arcs, so it is %w", ErrDamaged)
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
	return &p.draft, nil
}

var (
	errNoVertices     = errors.New("a Pajek file starts with *Vertices" + edgeListHint)
	pajekEdgeSections = []string{"*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix"}
)

type pajekReader struct {
	draft
	scanner
	section        string
	vertices       int64
	firstMode      int32 // The number of vertices on the first side, if there are two.
	names          map[int32]string
	matrixRow      int32
	hasEdgeSection bool
}

func (p *pajekReader) startSection() {
	section := strings.ToLower(p.fields[0])
	switch {
	case section == "*vertices" && slices.Contains([]string{"*partition", "*vector", "*permutation"}, p.section):
		return // It heads that section's values.
	case section == "*vertices":
		n, err := strconv.ParseUint(p.field(1), 10, 62)
		if err != nil || p.vertices >= 0 {
			p.fail("*Vertices should come once, with their number")
		}
		p.vertices = int64(n)
		p.firstMode, _ = plainNumber(p.field(2))
	case slices.Contains(pajekEdgeSections, section):
		p.hasEdgeSection = true
	case section != "*network":
		p.note("Ignored the section %s.", prose.Quote(p.fields[0]))
	}
	p.section = section
	p.matrixRow = 0
}

func (p *pajekReader) readEdges() {
	u := p.nodeNumber(0, p.vertices)
	p.directed = p.directed || strings.HasPrefix(p.section, "*arcs")
	weight, ends := 1.0, len(p.fields)
	if !strings.HasSuffix(p.section, "list") {
		ends = 2
		if len(p.fields) == 3 || len(p.fields) > 3 && isNumber(p.fields[2]) { // Else drawing options follow: c Blue.
			weight = p.weight(2)
		}
	}
	for i := 1; i < ends; i++ {
		p.addWeightedEdge(u, p.nodeNumber(i, p.vertices), weight)
	}
}

func (p *pajekReader) readMatrixRow() {
	rows, cols := cmp.Or(int64(p.firstMode), p.vertices), p.vertices-int64(p.firstMode)
	p.matrixRow++
	if int64(p.matrixRow) > min(rows, p.vertices) || int64(len(p.fields)) != cols {
		p.fail("the matrix should be %d by %d", rows, cols)
	}
	for i := range p.fields {
		if weight := p.weight(i); weight != 0 {
			p.addWeightedEdge(p.matrixRow, p.firstMode+int32(i)+1, weight)
		}
	}
}

// nameNodes makes labels the ids if each node has its own, and otherwise keeps them as a column.
func (d *draft) nameNodes(labels []string) {
	column := textColumn("label", labels)
	if checkKey(column) == nil {
		d.ids = labels
		return
	}
	d.note("The nodes go by their numbers, since their labels are missing or repeat.")
	column.isString = true
	d.columns = append(d.columns, column)
}
