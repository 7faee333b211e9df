package graphio

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A preamble is what the comments above an edge list declare.
type preamble struct {
	directed, bipartite bool
	edges               int64    // How many records are promised.
	nodes               [2]int64 // KONECT's counts for the two columns.
}

var (
	konectHeader = regexp.MustCompile(`^\s*% *(sym|asym|bip)[ \t]+\w+\s*(?:% *(\d+)[ \t]+(\d+)[ \t]+(\d+)\s)?`)
	snapHeader   = regexp.MustCompile(`(?m)^# Nodes: \d+\s+Edges: (\d+)\s`)
)

func readPreamble(text string) (p preamble) {
	number := func(digits string) int64 {
		n, _ := strconv.ParseInt(digits, 10, 64) // 0 if there are none, and the largest if too many.
		return n
	}
	text = text[:min(len(text), 1024)]
	if m := konectHeader.FindStringSubmatch(text); m != nil {
		return preamble{m[1] == "asym", m[1] == "bip", number(m[2]), [2]int64{number(m[3]), number(m[4])}}
	}
	if m := snapHeader.FindStringSubmatch(text); m != nil {
		p.edges = number(m[1])
	}
	return p
}

// apply holds the edges, which are still in codes, to the preamble, and numbers the nodes.
func (p preamble) apply(d *draft, coder *idCoder) error {
	if int64(len(d.edges)) < p.edges {
		return fmt.Errorf("%w; if it was shortened on purpose, delete that comment",
			countError(p.edges, len(d.edges), "edge"))
	}
	d.directed = p.directed
	least, largest := int32(1), [2]int64{}
	for _, e := range d.edges {
		least = min(least, e.U, e.V)
		largest = [2]int64{max(largest[0], int64(e.U)), max(largest[1], int64(e.V))}
	}
	switch {
	case p.bipartite && least < 1:
		return errors.New("the nodes on each side of a bipartite KONECT graph must be numbered from 1")
	case p.bipartite:
		if largest[0] > p.nodes[0] || largest[1] > p.nodes[1] {
			d.source = graph.FromEdges
		}
		return d.numberSides(max(p.nodes[0], largest[0]), max(p.nodes[1], largest[1]))
	case least == 1 && max(largest[0], largest[1]) <= p.nodes[0]:
		return d.numberFromOne(p.nodes[0])
	}
	coder.number(d)
	return nil
}

// numberFromOne declares n nodes, which the edges and their ids count from 1.
func (d *draft) numberFromOne(n int64) error {
	if err := d.declareNodes(n, 2*len(d.edges)); err != nil {
		return err
	}
	for i, e := range d.edges {
		d.edges[i] = graph.Edge{U: e.U - 1, V: e.V - 1}
	}
	d.ids = make([]string, d.n)
	for v := range d.ids {
		d.ids[v] = strconv.Itoa(v + 1)
	}
	return nil
}

// numberSides is numberFromOne for edges whose two ends count different nodes.
func (d *draft) numberSides(left, right int64) error {
	if err := d.numberFromOne(min(left, graph.MaxNodes+1) + min(right, graph.MaxNodes+1)); err != nil {
		return err
	}
	for i := range d.edges {
		d.edges[i].V += int32(left)
	}
	for v := range d.ids {
		d.ids[v] = "L" + d.ids[v]
		if v >= int(left) {
			d.ids[v] = "R" + strconv.Itoa(v-int(left)+1)
		}
	}
	d.note("The graph is bipartite: the first ends became the nodes L1 to L%d, and the second R1 to R%d.", left, right)
	return nil
}
