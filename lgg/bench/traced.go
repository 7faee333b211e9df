package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// trace makes a copy of the synthetic graph with the original's ids, if a measure needs them and the method's nodes
// have them. The graph that is timed, kept and searched for leaks stays the one that the method would release.
func (s *subject) trace(ctx context.Context) (err error) {
	nodeWise := func(c *plannedCell) bool { return is[eval.NodeWise](c.measure) }
	if !slices.ContainsFunc(s.missing(), nodeWise) || s.synthetic.NumNodes() != s.job.input.NumNodes() {
		return nil
	}
	switch generator := s.method.Generator.(type) {
	case Command:
		if generator.SameNodes && !generator.takesTables(s.job.input) {
			s.traced, err = s.synthetic.WithIDs(s.job.input.IDs())
		}
	case gen.Perturber:
		j := s.job
		j.Generator = generator.Traceable()
		j.limits, j.measured = Limits{}, false // It has kept its limits once.
		again, err := s.worker.do(ctx, j)
		s.failure = again.failure
		if err != nil || s.failure != nil {
			return err
		}
		s.traced = again.synthetic.AlignedWith(s.original())
	}
	return err
}

// checkSameNodes refuses the output of a command that claims SameNodes, if it should have
// or has the input's size and does not list the input's nodes in order.
func (c Command) checkSameNodes(input, output *graph.Graph, asked int) error {
	n := input.NumNodes()
	if !c.SameNodes || input.Typed() || cmp.Or(asked, n) != n && output.NumNodes() != n {
		return nil
	}
	need := fmt.Sprintf("same_nodes needs the nodes 0 to %d in order, even those without an edge", n-1)
	if output.NumNodes() != n {
		return fmt.Errorf("%s, and there are %d", need, output.NumNodes())
	}
	for v := range n {
		if output.ID(v) != strconv.Itoa(v) {
			return fmt.Errorf("%s, and another is in the place of %d", need, v)
		}
	}
	return nil
}
