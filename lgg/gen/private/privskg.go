package private

// Neighbours: Edge.
//
// Half of ε goes to [dp.SortedDegrees], whose list one edge moves by 2, and half to [dp.Ladder] for the triangles.
// The edges, wedges and 3-stars are all counted from the noisy degrees, and the fit reads only those four counts.

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// PrivSKG fits a stochastic Kronecker graph to noisy counts of edges, wedges, 3-stars and triangles, by the method of
// moments. Three numbers are all that it keeps. Its nodes are new, and what is public goes to them at random.
//
// The paper counts the triangles by smooth sensitivity, with a δ; ours uses Ladder, and needs none. Our fit gives the
// edges more weight, so that a sample has about the original's number. It draws them as a [gen.KroneckerModel] does,
// among just n nodes. Time O(m^1.5), and that of [dp.Ladder].
//
// Reference: Mir and Wright, PAIS 2012; Gleich and Owen, Internet Mathematics 8(3), 2012.
type PrivSKG struct {
	Epsilon float64 `json:"epsilon,omitempty" help:"ε for each edge (required)"`
	Rank    int     `json:"rank,omitempty" help:"directions of correlation among each class's features (default: none)"`
	Public  string  `json:"public,omitempty" help:"what everyone knows already, which alone comes out with the edges: columns, labels or features, between commas"`
}

// Name returns "privskg".
func (PrivSKG) Name() string { return "privskg" }

// Guarantee returns pure edge DP.
func (m PrivSKG) Guarantee() (dp.Guarantee, error) { return gaussianGuarantee(m.Epsilon, m.Rank) }

// Protection implements [gen.Protector].
func (m PrivSKG) Protection() (string, error) { return EdgesOnly(m.Guarantee()) }

// Fit implements [gen.Generator] by [Fit].
func (m PrivSKG) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return Fit(ctx, m, g, src)
}

// Select implements [Selector].
func (m PrivSKG) Select(g *graph.Graph) (*graph.Graph, error) { return PublicPart(g, m.Public) }

// Draw implements [Mechanism].
func (m PrivSKG) Draw(ctx context.Context, g *graph.Graph, src *noise.Source) (gen.Model, error) {
	return rewiring{privSKGEdges, m.Epsilon, m.Rank, false}.draw(ctx, m, g, src)
}

func privSKGEdges(ctx context.Context, g *graph.Graph, budget *dp.Budget) ([]graph.Edge, error) {
	wanted, err := noisyMoments(ctx, g, budget)
	if err != nil || wanted.edges < 1 {
		return nil, err
	}
	n := g.NumNodes()
	power := bits.Len(uint(n - 1))
	t := fitInitiator(wanted, power)
	model := gen.KroneckerModel{Initiator: t, EdgesPerNode: expectedMoments(t, power).edges / float64(n)}
	src := ordinary(budget.Source())
	sample, err := model.Sample(ctx, n, src)
	if err != nil {
		return nil, err
	}
	return renumberedEdges(sample, src.For("nodes").Shuffled(n)), nil
}

// moments are the counts of four subgraphs.
type moments struct{ edges, wedges, threeStars, triangles float64 }

func noisyMoments(ctx context.Context, g *graph.Graph, budget *dp.Budget) (m moments, err error) {
	degrees, err := noisyDegreeSequence(ctx, g, dp.SortedDegrees{}, budget.Take("the degrees", 50))
	if err != nil {
		return m, err
	}
	for _, degree := range degrees {
		d := float64(degree)
		m.edges += d / 2
		m.wedges += d * (d - 1) / 2
		m.threeStars += d * (d - 1) * (d - 2) / 6
	}
	triangles, err := budget.Rest("the triangles").Answer(ctx, g, dp.Triangles(), dp.Ladder{})
	if err != nil {
		return m, err
	}
	m.triangles = triangles.Float()
	return m, nil
}

// expectedMoments returns the means among 2^power nodes. Each is a sum over all tuples
// of nodes, which is a power of that sum for two nodes, less the tuples that repeat a node.
func expectedMoments(t gen.Initiator, power int) moments {
	// sum takes a term in a row's diagonal entry p, and the sums r, r2 and r3 of its entries, squares and cubes.
	sum := func(term func(p, r, r2, r3 float64) float64) float64 {
		row := func(p float64) float64 { return term(p, p+t.B, p*p+t.B*t.B, p*p*p+t.B*t.B*t.B) }
		return math.Pow(row(t.A)+row(t.D), float64(power))
	}
	squares := sum(func(p, _, _, _ float64) float64 { return p * p })
	cubes := sum(func(p, _, _, _ float64) float64 { return p * p * p })
	loopAndPair := sum(func(p, _, r2, _ float64) float64 { return p * r2 })
	return moments{
		edges: (sum(func(_, r, _, _ float64) float64 { return r }) -
			sum(func(p, _, _, _ float64) float64 { return p })) / 2,
		wedges: (sum(func(_, r, _, _ float64) float64 { return r * r }) -
			2*sum(func(p, r, _, _ float64) float64 { return p * r }) -
			sum(func(_, _, r2, _ float64) float64 { return r2 }) + 2*squares) / 2,
		threeStars: (sum(func(_, r, _, _ float64) float64 { return r * r * r }) -
			3*sum(func(p, r, _, _ float64) float64 { return p * r * r }) +
			6*sum(func(p, r, _, _ float64) float64 { return p * p * r }) -
			3*sum(func(_, r, r2, _ float64) float64 { return r * r2 }) +
			2*sum(func(_, _, _, r3 float64) float64 { return r3 }) + 3*loopAndPair - 6*cubes) / 6,
		triangles: (sum(func(p, _, _, _ float64) float64 { return p * (p*p + 3*t.B*t.B) }) -
			3*loopAndPair + 2*cubes) / 6,
	}
}

// edgeWeight multiplies the relative error of the edges, which the fit would otherwise trade for the other three.
const edgeWeight = 10

// relativeErrors returns those of the four counts, weighted, with 0 for a wanted count that is under 1.
func (m moments) relativeErrors(wanted moments) []float64 {
	relative := func(got, want float64) float64 {
		if want < 1 {
			return 0
		}
		return got/want - 1
	}
	return []float64{
		edgeWeight * relative(m.edges, wanted.edges), relative(m.wedges, wanted.wedges),
		relative(m.threeStars, wanted.threeStars), relative(m.triangles, wanted.triangles),
	}
}

// leastEntry keeps every pair possible, so that a sample can always find its edges.
const leastEntry = 0.01

// fitInitiator returns the initiator of least squared relative error, searching from the best point of a grid.
// Each entry is the cosine of an angle, scaled to its range, so that the search needs no bounds.
func fitInitiator(wanted moments, power int) gen.Initiator {
	entry := func(angle float64) float64 { return min(1, leastEntry+(1-leastEntry)*(1-math.Cos(angle))/2) }
	initiator := func(x []float64) gen.Initiator {
		return gen.Initiator{A: entry(x[0]), B: entry(x[1]), D: entry(x[2])}
	}
	residuals := func(x []float64) []float64 { return expectedMoments(initiator(x), power).relativeErrors(wanted) }
	const side = 12
	angle := func(i int) float64 { return math.Pi * (float64(i) + 0.5) / side }
	var start []float64
	least := math.Inf(1)
	for a := range side {
		for b := range side {
			for d := range a + 1 {
				x := []float64{angle(a), angle(b), angle(d)}
				if misfit := floats.Norm(residuals(x), 2); misfit < least {
					start, least = x, misfit
				}
			}
		}
	}
	return initiator(leastSquares(residuals, start))
}

// leastSquares moves x towards a local minimum of the residuals' norm, by Levenberg and Marquardt's method.
func leastSquares(residuals func([]float64) []float64, x []float64) []float64 {
	const steps, nudge = 100, 1e-7
	damping := 1.0
	for range steps {
		r := residuals(x)
		system := mat.NewDense(len(r)+len(x), len(x), nil) // The Jacobian, above the damping.
		for j := range x {
			nudged := slices.Clone(x)
			nudged[j] += nudge
			for i, value := range residuals(nudged) {
				system.Set(i, j, (value-r[i])/nudge)
			}
			system.Set(len(r)+j, j, damping)
		}
		var step mat.VecDense
		if step.SolveVec(system, mat.NewVecDense(len(r)+len(x), slices.Concat(r, make([]float64, len(x))))) != nil {
			break
		}
		next := floats.SubTo(make([]float64, len(x)), x, step.RawVector().Data)
		if floats.Norm(residuals(next), 2) < floats.Norm(r, 2) {
			x, damping = next, damping/2
		} else {
			damping *= 3
		}
	}
	return x
}
