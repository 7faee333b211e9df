package bench

import (
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A batch is cells that are computed together: the measures of one synthetic graph, or one question.
type batch struct {
	*trial
	key        Cell // What its cells have in common.
	role       eval.Role
	method     *Method  // Nil for a control, and for a question.
	withholder *Measure // The measure whose synthetic graph this is, or nil if it is that of all others.
	question   *Question
	cells      []*plannedCell
}

// A plannedCell is a cell, and its record once there is one.
type plannedCell struct {
	Cell
	measure  *Measure // Nil for the costs, a kept synthetic graph and a question.
	storable bool
	record   *Record
	computed bool
}

func (c *plannedCell) metrics() []result.Metric {
	switch {
	case c.measure != nil:
		return c.measure.Metrics()
	case c.Measure == costs:
		return costMetrics
	}
	return nil
}

func (b *batch) missing() []*plannedCell {
	return slices.DeleteFunc(slices.Clone(b.cells), func(c *plannedCell) bool { return c.record != nil })
}

func (b *batch) label() string {
	switch {
	case b.question != nil:
		return b.question.label()
	case b.role != eval.Synthetic:
		return b.key.Method
	}
	return b.method.Label()
}

// String names the batch in progress and notices.
func (b *batch) String() string {
	return fmt.Sprintf("%s on %v, seed %d", b.label(), b.settings()[0], b.seed)
}

// settings lists where the batch's results count. A control's count at every size.
func (b *batch) settings() (all []result.Setting) {
	switch {
	case b.question != nil:
		return []result.Setting{{Graph: b.graph.Name(), Query: b.question.Query.String()}}
	case b.role == eval.Synthetic:
		return []result.Setting{{Graph: b.graph.Name(), Size: b.key.Nodes}}
	}
	for _, size := range b.sizesFor(b.graph) {
		all = append(all, result.Setting{Graph: b.graph.Name(), Size: size})
	}
	return all
}
