package graph

import (
	"fmt"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Unlabeled is the label of a node whose class is unknown.
const Unlabeled = -1

// Labels put each node in at most one class.
type Labels struct {
	Of      []int32  // For each node an index into Classes, or Unlabeled.
	Classes []string // The names of the classes.
}

// Sizes returns the number of nodes in each class.
func (l Labels) Sizes() []int {
	sizes := make([]int, len(l.Classes))
	for _, class := range l.Of {
		if class != Unlabeled {
			sizes[class]++
		}
	}
	return sizes
}

func (l Labels) subset(nodes []int) Labels {
	if l.Classes != nil {
		l.Of = num.Pick(l.Of, nodes, Unlabeled)
	}
	return l
}

// Labels returns the nodes' labels. Classes is empty if there are none.
func (g *Graph) Labels() Labels { return g.labels }

// Label returns v's class, or [Unlabeled].
func (g *Graph) Label(v int) int {
	if g.labels.Of == nil {
		return Unlabeled
	}
	return int(g.labels.Of[v])
}

// VerbatimLabels returns the labels as a file spelled them, so that none depends on another row. [Graph.Labels]
// take their whole column's type, so one row can turn every other's 1 into 1.0, or its NA into a class.
func (g *Graph) VerbatimLabels() Labels {
	if g.verbatim.Of != nil {
		return g.verbatim
	}
	return g.labels
}

// WithVerbatimLabels records the [Graph.VerbatimLabels], until the labels next change.
func (g *Graph) WithVerbatimLabels(labels Labels) (*Graph, error) {
	checked, err := g.WithLabels(labels)
	if err != nil {
		return nil, err
	}
	h := *g
	h.verbatim = checked.labels
	return &h, nil
}

// WithLabels labels the nodes. Labels without classes remove them.
func (g *Graph) WithLabels(labels Labels) (*Graph, error) {
	for v, class := range labels.Of {
		if class < Unlabeled || int(class) >= len(labels.Classes) {
			return nil, fmt.Errorf("node %d has label %d, but there are %d classes", v, class, len(labels.Classes))
		}
	}
	h := *g
	h.verbatim = Labels{}
	h.table = g.table.Without(g.table.Label)
	h.first = g.first.Without(g.table.Label)
	h.reading = g.reading.forTable(g.table, h.table)
	h.sets = g.setsWithout(func(t table.Table) string { return t.Label })
	if len(labels.Classes) == 0 {
		h.labels = Labels{}
		return &h, nil
	}
	if len(labels.Of) != g.NumNodes() {
		return nil, g.countError("labels", len(labels.Of))
	}
	h.labels = labels
	h.takeAsPrivate()
	return &h, nil
}
