package advisor

import (
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Advise is [Question.Choose] with a prediction of the error, from many seeded
// answers on a random graph that fits the facts. It needs the number of nodes and
// the mean degree; the largest degree too for stars, and the clustering for counts
// that hold triangles. Without them the prediction is undefined, with that reason.
func (q Question) Advise(ctx context.Context, epsilon float64) (Advice, error) {
	a, err := q.Choose(epsilon)
	if err != nil {
		return Advice{}, err
	}
	p, err := q.proxy(ctx)
	if err != nil {
		return Advice{}, err
	}
	return p.predict(ctx, a)
}

// epsilons are the round numbers that EpsilonFor chooses from.
var epsilons = []float64{
	0.001, 0.0015, 0.002, 0.003, 0.005, 0.007, 0.01, 0.015, 0.02, 0.03, 0.05, 0.07,
	0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100,
}

// EpsilonFor returns the advice for the least round ε, from 0.001 to 100, at which
// nine predicted answers in ten are within the target: 0.05 for ±5%. It is an error
// if there is none, or if [Question.Advise] could predict nothing.
func (q Question) EpsilonFor(ctx context.Context, target float64) (Advice, error) {
	if !(0 < target && target < 1) {
		return Advice{}, fmt.Errorf("the target error must be between 0 and 1, such as 0.05 for ±5%%, not %v", target)
	}
	if _, err := q.Choose(1); err != nil {
		return Advice{}, err
	}
	p, err := q.proxy(ctx)
	if err != nil {
		return Advice{}, err
	}
	if p.reason != "" {
		return Advice{}, fmt.Errorf("the error cannot be predicted, because %s", p.reason)
	}
	tried := make([]Advice, len(epsilons))
	i := sort.Search(len(epsilons), func(i int) bool {
		if err == nil {
			tried[i], err = q.Choose(epsilons[i])
		}
		if err == nil {
			tried[i], err = p.predict(ctx, tried[i])
		}
		likely, _ := tried[i].Likely.Float()
		return likely <= target
	})
	if err != nil {
		return Advice{}, err
	}
	if i == len(epsilons) {
		likely, _ := tried[i-1].Likely.Float()
		return Advice{}, fmt.Errorf("no ε up to 100 reaches an error of %v; there it is still %.2g", target, likely)
	}
	return tried[i], nil
}

// A proxy is a random graph with its true answer, or the reason why there is none.
type proxy struct {
	graph  *graph.Graph
	truth  dp.Value
	reason string
}

func (q Question) proxy(ctx context.Context) (proxy, error) {
	f := q.Facts
	isStars := q.Query == dp.Stars(q.Query.K)
	switch {
	case f.Nodes == 0 || f.MeanDegree == 0:
		return proxy{reason: "that needs a rough number of nodes and mean degree"}, nil
	case isStars && f.MaxDegree == 0:
		return proxy{reason: "stars depend on the largest degree, which is not given"}, nil
	case !isStars && q.Query != dp.Degrees() && q.Query != dp.Edges() && f.Clustering == 0:
		return proxy{reason: "this count depends on the clustering, which is not given"}, nil
	case f.isTooLarge():
		return proxy{reason: tooLarge}, nil
	}
	g, err := f.proxyGraph(random.Seed(1))
	if err != nil {
		return proxy{}, err
	}
	truth, err := q.Query.Exact(ctx, g)
	if err == nil && truth.Count != nil && truth.Count.Sign() == 0 {
		return proxy{reason: fmt.Sprintf("a random graph with these facts has no %v", q.Query)}, nil
	}
	return proxy{graph: g, truth: truth}, err
}

func (p proxy) predict(ctx context.Context, a Advice) (Advice, error) {
	if p.reason != "" {
		a.Typical = result.Undefined(p.reason)
		a.Likely = a.Typical
		return a, nil
	}
	draw, err := a.Mechanism.Prepare(ctx, p.graph, a.Query, noise.Seeded(random.Seed(1)))
	if err != nil {
		return Advice{}, err
	}
	errors := make([]float64, 1000)
	if a.Query == dp.Degrees() { // Each takes longer, and they vary less.
		errors = errors[:100]
	}
	for i := range errors {
		value, err := draw(a.Epsilon)
		if err != nil {
			return Advice{}, err
		}
		if err := ctx.Err(); err != nil {
			return Advice{}, err
		}
		errors[i], _ = value.ErrorFrom(p.truth).Float()
	}
	slices.Sort(errors)
	median := errors[len(errors)/2]
	a.Typical, a.Likely = result.Number(median), result.Number(errors[len(errors)*9/10])
	if median >= 1 {
		a.warn("That is no better than answering zero.")
	}
	return a, nil
}
