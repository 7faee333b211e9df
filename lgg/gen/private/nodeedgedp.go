package private

// Neighbours: Edge.
//
// Each pair is flipped by itself, so one edge changes the law of one output bit. In the
// paper's form the pair's two entries are each flipped with chance p = 1/(1 + e^(ε/2)), and
// it is an edge if either is then set: a real edge is lost with chance p², and a false one
// appears with 2p − p². The larger ratio is (1−p)²/p² = e^ε. The tight form flips the pair
// once, with p = 1/(1 + e^ε).
//
// A row of features, clipped to L1 norm R, differs from any other by 2R at most. A label is
// replaced by a uniform one with chance K/(e^ε + K − 1), for K classes with "none".

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/strata"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
)

// NodeEdgeDP is randomised response on every pair of nodes, with noise on each node's
// features and label. Despite its name it is edge DP and not node DP. At an ε that
// leaves the graph sparse, nearly every real edge is in the output.
//
// On a public graph, features and labels get noise at the edges' ε. On any other they come
// out only if they have an ε of their own, which the ledger is charged too, or are declared public.
//
// It can stream its edges. Time O(n + m + nd + flips), space O(n + m + nd).
//
// Reference: LGGBench, appendix D. The form of its flips is inferred from the edge
// counts of its Table 7; the noise on features and labels is ours.
type NodeEdgeDP struct {
	Epsilon        float64 `json:"epsilon,omitempty" help:"ε for each edge (required)"`
	Tight          bool    `json:"tight,omitempty" help:"flip each pair once at ε, for far fewer false edges (default: twice at ε/2, as in the paper)"`
	FeatureEpsilon float64 `json:"feature_epsilon,omitempty" help:"ε for each node's features, which is charged too; needs features (default: none come out, or on a public graph epsilon)"`
	LabelEpsilon   float64 `json:"label_epsilon,omitempty" help:"ε for each node's label, which is charged too; needs classes (default: none come out, or on a public graph epsilon)"`
	Norm           float64 `json:"norm,omitempty" help:"a public L1 norm to which rows of features are clipped (default 1)"`
	CopyFeatures   bool    `json:"copy_features,omitempty" help:"declare the features public, and copy them"`
	CopyLabels     bool    `json:"copy_labels,omitempty" help:"declare the labels public, and copy them"`
	KeepIDs        bool    `json:"keep_ids,omitempty" help:"give each node the id that it has in the original (default: no ids)"`
	Public         string  `json:"public,omitempty" help:"what everyone knows already, which alone comes out with the edges: columns, labels or features, between commas"`
	Classes        string  `json:"classes,omitempty" help:"the public names of the classes, between commas"`
	Features       int     `json:"features,omitempty" help:"the public number of features, each row of which must be its node's own"`
}

// Name returns "nodeedgedp".
func (NodeEdgeDP) Name() string { return "nodeedgedp" }

// Guarantee returns pure edge DP, with the sum of the ε of edges, features and labels. So a
// ledger's budget also bounds what its releases tell of one node's row.
func (m NodeEdgeDP) Guarantee() (dp.Guarantee, error) {
	guarantee, err := edgeGuarantee(m.Epsilon)
	if err != nil {
		return guarantee, err
	}
	for _, epsilon := range []float64{m.FeatureEpsilon, m.LabelEpsilon} {
		if err := dp.CheckEpsilon(cmp.Or(epsilon, 1)); err != nil {
			return guarantee, err
		}
		guarantee = guarantee.Plus(epsilon)
	}
	if m.CopyFeatures && m.FeatureEpsilon > 0 || m.CopyLabels && m.LabelEpsilon > 0 {
		return guarantee, errCopiedWithNoise
	}
	return guarantee, checkFeatureOptions(m.Norm, m.Features)
}

var errCopiedWithNoise = errors.New("features or labels cannot both be public and have an ε")

func checkFeatureOptions(norm float64, width int) error {
	if norm != 0 && !(1e-12 <= norm && norm <= 1e12) {
		return fmt.Errorf("the option norm must be from 1e-12 to 1e12, not %v", norm)
	}
	return dp.CheckOption("features", width, 1<<20)
}

// Protection implements [gen.Protector].
func (m NodeEdgeDP) Protection() (string, error) {
	_, err := m.Guarantee()
	sentences := []string{fmt.Sprintf("The edges have %v.", dp.Guarantee{Unit: dp.Edge, Epsilon: m.Epsilon})}
	if m.FeatureEpsilon > 0 {
		sentences = append(sentences, fmt.Sprintf("Each node's features have DP with ε = %v.", m.FeatureEpsilon))
	}
	if m.LabelEpsilon > 0 {
		sentences = append(sentences, fmt.Sprintf("Each node's label has DP with ε = %v.", m.LabelEpsilon))
	}
	const limit = "This is not node DP: who is in the graph is not hidden, and a node can be recognised by its edges."
	return strings.Join(append(sentences, limit), " "), err
}

// Flips returns how many false edges to expect among n nodes, less those that are real. It reveals nothing but n.
func (m NodeEdgeDP) Flips(n int) float64 {
	add, _ := m.chances(m.Epsilon)
	return add * float64(num.Pairs(n))
}

func (m NodeEdgeDP) chances(epsilon float64) (add, drop float64) {
	if m.Tight {
		p := 1 / (1 + math.Exp(epsilon))
		return p, p
	}
	p := 1 / (1 + math.Exp(epsilon/2))
	return p * (2 - p), p * p
}

// Traceable implements [gen.Perturber].
func (m NodeEdgeDP) Traceable() gen.Generator {
	m.KeepIDs = true
	return m
}

// Fit implements [gen.Generator] by [Fit].
func (m NodeEdgeDP) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return Fit(ctx, m, g, src)
}

// Select implements [Selector].
func (m NodeEdgeDP) Select(g *graph.Graph) (*graph.Graph, error) {
	part, err := PublicPart(g, m.Public)
	if err != nil {
		return nil, err
	}
	labels, err := m.selectLabels(g, part)
	if err != nil {
		return nil, err
	}
	features, err := m.selectFeatures(g, part)
	if err != nil {
		return nil, err
	}
	return withAttributes(part, labels, features, part.Table())
}

// A treatment is what happens to the labels, or to the features.
type treatment int

const (
	omitted treatment = iota
	copied
	noised
)

// treat decides for an attribute, from its ε, its option to copy, and whether the public part holds it.
func treat(part *graph.Graph, epsilon float64, toCopy, held bool) (treatment, error) {
	asInPaper := part.Public()
	switch {
	case epsilon > 0 && held && !asInPaper:
		return omitted, errCopiedWithNoise
	case epsilon > 0, asInPaper && !toCopy:
		return noised, nil
	case toCopy, held:
		return copied, nil
	}
	return omitted, nil
}

// selectLabels returns the labels that Draw may read, given g and its public part.
func (m NodeEdgeDP) selectLabels(g, part *graph.Graph) (graph.Labels, error) {
	how, err := treat(part, m.LabelEpsilon, m.CopyLabels, part.Labels().Classes != nil)
	switch {
	case err != nil:
		return graph.Labels{}, err
	case how == noised && m.Classes != "":
		return declaredLabels(g, m.Classes)
	case how == noised && !part.Public():
		return graph.Labels{}, errors.New("label_epsilon needs the option classes, a public list of their names")
	case m.Classes != "":
		return graph.Labels{}, errors.New("the option classes is for labels with noise, which label_epsilon asks for")
	case how == omitted:
		return graph.Labels{}, nil
	}
	return g.Labels(), nil
}

func (m NodeEdgeDP) selectFeatures(g, part *graph.Graph) (graph.Matrix, error) {
	how, err := treat(part, m.FeatureEpsilon, m.CopyFeatures, part.Features().Cols > 0)
	switch {
	case err != nil:
		return graph.Matrix{}, err
	case how == noised && m.Features == 0 && !g.Public():
		return graph.Matrix{}, errors.New("feature_epsilon needs the option features, their public number")
	case how == noised:
		return protectedFeatures(g, m.Features)
	case m.Features > 0 || m.Norm > 0:
		return graph.Matrix{}, errors.New("the options features and norm are for features with noise, " +
			"which feature_epsilon asks for")
	case how == omitted:
		return graph.Matrix{}, nil
	case part.Public():
		return part.Features(), nil
	}
	return ownFeatures(g)
}

// Draw implements [Mechanism].
func (m NodeEdgeDP) Draw(ctx context.Context, g *graph.Graph, src *noise.Source) (model gen.Model, err error) {
	if g.Public() && !m.CopyLabels && g.Labels().Classes != nil {
		m.LabelEpsilon = cmp.Or(m.LabelEpsilon, m.Epsilon)
	}
	if g.Public() && !m.CopyFeatures && g.Features().Cols > 0 {
		m.FeatureEpsilon = cmp.Or(m.FeatureEpsilon, m.Epsilon)
	}
	s, err := newProvenance(m, m.unprotected(g), m.KeepIDs)
	if err != nil {
		return nil, err
	}
	if m.LabelEpsilon > 0 && g.Labels().Classes != nil {
		if g, err = withNoisyLabels(g, edgeBudget(m.LabelEpsilon, src.Fork())); err != nil {
			return nil, err
		}
	}
	if m.FeatureEpsilon > 0 {
		if g, err = withNoisyFeatures(ctx, g, cmp.Or(m.Norm, 1), edgeBudget(m.FeatureEpsilon, src)); err != nil {
			return nil, err
		}
	}
	epsilon, err := spend(edgeBudget(m.Epsilon, src))
	if err != nil {
		return nil, err
	}
	add, drop := m.chances(epsilon)
	return newResponseModel(s, anonymous(g, m.KeepIDs), add, drop, src), nil
}

// unprotected names what of the input comes out with no noise.
func (m NodeEdgeDP) unprotected(g *graph.Graph) []string {
	return slices.DeleteFunc(Attributes(g), func(name string) bool {
		return name == "the labels" && m.LabelEpsilon > 0 || name == "the features" && m.FeatureEpsilon > 0
	})
}

func withNoisyLabels(g *graph.Graph, budget *dp.Budget) (*graph.Graph, error) {
	epsilon, err := spend(budget)
	if err != nil {
		return nil, err
	}
	labels := graph.Labels{Of: slices.Clone(g.Labels().Of), Classes: g.Labels().Classes}
	src := budget.Source()
	k := len(labels.Classes) + 1
	replace := noise.CoinAtLeast(float64(k) / (math.Expm1(epsilon) + float64(k)))
	for v := range labels.Of {
		if src.Failures(replace, 1) == 0 {
			labels.Of[v] = strata.Label(src.Rand().IntN(k), labels.Classes)
		}
	}
	return g.WithLabels(labels)
}

func withNoisyFeatures(ctx context.Context, g *graph.Graph, norm float64, budget *dp.Budget) (*graph.Graph, error) {
	coin, err := budget.Coin(2 * fineGrid)
	if err != nil {
		return nil, err
	}
	x := g.Features()
	family := budget.Source().Family()
	out := graph.NewMatrix(x.Rows, x.Cols)
	err = parallel.For(ctx, x.Rows, 64, func(b parallel.Block) {
		src := family(b.Index)
		steps := make([]int, x.Cols)
		for v := b.Lo; v < b.Hi; v++ {
			for j, step := range clip(x.Row(v), 1, norm, fineGrid, steps) {
				out.Row(v)[j] = float32(float64(step+src.Difference(coin)) * norm / fineGrid)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return g.WithFeatures(out)
}
