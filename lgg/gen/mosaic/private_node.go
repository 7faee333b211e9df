package mosaic

// Neighbours: Node, with its row and every edge or row that has it at an end. Package census has the measurements
// and their arguments, and [private.WholeRows] keeps from it all that the reader inferred from the files.

import (
	"context"
	"errors"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/census"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/modelfile"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// wholeRows returns the options that select the input of the unit node.
func (o Private) wholeRows() private.WholeRows {
	return private.WholeRows{Period: o.Period, Omit: o.Omit}
}

// checkForNodes refuses the options that only the unit edge has.
func (o Private) checkForNodes() error {
	if o.MinGroup != 0 || o.Public != "" {
		return errors.New("the options min_group and public are for the unit edge; the unit node protects every column")
	}
	return o.wholeRows().Check()
}

// wholeNodes returns the promise of the unit node, given what [Private.Guarantee] returns.
func wholeNodes(guarantee dp.Guarantee, err error) (string, error) {
	const hidden = "it hides whether any one node is there, with its row and all of its edges"
	return fmt.Sprintf("The whole graph has %v: %s. %s", guarantee, hidden, graph.PublicFiles), err
}

// drawNodes is [Private.Draw] for the unit node. It returns a [*NodeModel].
func (o Private) drawNodes(ctx context.Context, g *graph.Graph, src *noise.Source) (gen.Model, error) {
	origin, err := private.Origin(o, nil)
	if err != nil {
		return nil, err
	}
	form, bare, err := private.FormOf(g)
	if err != nil {
		return nil, err
	}
	guarantee, _ := o.Guarantee() // The origin has checked it.
	measured, err := census.Take(ctx, bare, dp.NewBudget(guarantee, o.Accountant(), src))
	if err != nil {
		return nil, err
	}
	return &NodeModel{nodeParameters{origin, form, measured}}, nil
}

// A NodeModel is what [Private] keeps of a graph under node DP: noisy counts, and what is public of its files.
type NodeModel struct{ params nodeParameters }

type nodeParameters struct {
	Origin graph.Origin  `json:"origin"`
	Form   private.Form  `json:"form"`
	Census *census.Model `json:"census"`
}

// nodeVersion is the first version of the file that can hold a [NodeModel].
const nodeVersion = 4

type nodeFile struct {
	Node *nodeParameters `json:"node,omitempty"`
}

// Size returns the noisy number of nodes.
func (m *NodeModel) Size() int {
	if m.params.Census == nil {
		return 0
	}
	return m.params.Census.Size()
}

// String gives the model's size and its guarantee.
func (m *NodeModel) String() string {
	return fmt.Sprintf("Noisy counts of about %s. %s", prose.Count(m.Size(), "node"), m.params.Origin.Guarantee)
}

// Sample draws a graph of n nodes, with the original's tables. It costs no privacy.
func (m *NodeModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	if m.params.Census == nil {
		return nil, limits.ErrNotFitted
	}
	g, err := m.params.Census.Sample(ctx, n, src)
	if err != nil {
		return nil, err
	}
	if g, err = m.params.Form.Fill(g); err != nil {
		return nil, err
	}
	return g.WithName(m.params.Origin.Method).WithOrigin(m.params.Origin), ctx.Err()
}

// Save writes the model as JSON.
func (m *NodeModel) Save(path string) error {
	if m.params.Census == nil {
		return limits.ErrNotFitted
	}
	return modelfile.Kind{Generator: m.params.Origin.Method, Version: nodeVersion}.Write(path, nodeFile{&m.params})
}

func (c *nodeParameters) check() error {
	if name := (Private{}).Name(); c.Origin.Method != name || !c.Origin.KeepsFiles() || c.Census == nil {
		return fmt.Errorf("the model needs its counts, and an origin that names %s and its guarantee", name)
	}
	if err := c.Form.Check(); err != nil {
		return err
	}
	return c.Census.Check()
}
