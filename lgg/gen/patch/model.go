package patch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Suffix follows a learner's name in its generator's.
const Suffix = "+patches"

// Options are those of the patch step.
type Options struct {
	Patch int `json:"patch,omitempty" help:"most nodes in a patch (default: set by the method and its preset)"`
	gen.AttributeOptions
}

// A Model is a trained [Network], with the edges between the original's parts and its attributes.
// It is a [gen.Saver], a [gen.Sizer] and a [gen.Trained].
type Model struct {
	name       string
	cut        edgeCut
	attributes *gen.Attributes
	network    Network
}

// A file is a [Model] as it is stored.
type file[N any] struct {
	Cut        edgeCut         `json:"seams"`
	Attributes *gen.Attributes `json:"attributes,omitempty"`
	Network    N               `json:"network"`
}

// FitWith cuts g into patches, and trains learner on those of two nodes or more.
// It returns a [*Model]. Edges' weights are ignored.
func (o Options) FitWith(ctx context.Context, learner Learner, g *graph.Graph, src random.Source) (gen.Model, error) {
	if err := learner.Check(); err != nil {
		return nil, err
	}
	if o.Patch < 0 || o.Patch == 1 {
		return nil, fmt.Errorf("patch must be at least 2, not %d", o.Patch)
	}
	attributes, err := o.FitAttributes(ctx, g, src)
	if err != nil {
		return nil, err
	}
	parts, err := partition(ctx, g, cmp.Or(o.Patch, learner.PatchSize()), src.For("cut"))
	if err != nil {
		return nil, err
	}
	patches := subgraphs(g, parts)
	if parts.LargestSize() > 1 {
		patches = slices.DeleteFunc(patches, func(patch *graph.Graph) bool { return patch.NumNodes() == 1 })
	}
	network, err := learner.Learn(ctx, patches, src.For("learn"))
	if err != nil {
		return nil, err
	}
	return &Model{learner.Name() + Suffix, edgeCutOf(g, parts), attributes, network}, nil
}

// Losses implements [gen.Trained].
func (m *Model) Losses() []result.LossCurve { return m.network.Losses() }

// Size returns the original's number of nodes.
func (m *Model) Size() int {
	nodes, _ := m.cut.sizes()
	return nodes
}

// Save writes the model as JSON. The file has the size of each of the original's
// parts, and how many cut edges each node and each pair of parts had.
func (m *Model) Save(path string) error {
	return kind(m.name).Write(path, file[Network]{m.cut, m.attributes, m.network})
}

// LoadModel reads what [Model.Save] wrote of a model with this learner.
func LoadModel(path string, learner Learner) (gen.Model, error) {
	var f file[json.RawMessage]
	if err := kind(learner.Name()+Suffix).Read(path, &f); err != nil {
		return nil, err
	}
	if f.Attributes != nil && len(f.Attributes.ByDegree) == 0 {
		return nil, fmt.Errorf("%s: its labels are damaged", path)
	}
	network, err := learner.Restore(f.Network)
	if err := errors.Join(f.Cut.check(), err); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Model{learner.Name() + Suffix, f.Cut, f.Attributes, network}, nil
}
