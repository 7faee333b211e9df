package lgg

import (
	"context"
	"errors"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/advisor"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// Mechanisms returns the catalogue of private mechanisms.
func Mechanisms() []Entry[dp.Mechanism] {
	return []Entry[dp.Mechanism]{
		{dp.Laplace{}, "Laplace", "any query, edge or node DP; noise for the worst graph"},
		{dp.Truncation{}, "Node truncation", "degrees, node DP; deletes the nodes of high degree"},
		{dp.Flowgraph{}, "Flowgraph", "degrees, node DP; caps degrees by a maximum flow"},
		{dp.ThetaCumulative{}, "θ-cumulative", "degrees, node DP; noise on the cumulative histogram of capped degrees"},
		{dp.ThetaConstrained{}, "θ-constrained", "degrees, node DP; the same with isotonic regression"},
		{dp.ThetaOmega{}, "(θ,Ω)-histogram", "degrees, node DP; noise on groups of capped degrees"},
		{dp.ThetaBlocks{}, "θ-blocks", "degrees, node DP; noise on blocks of the cumulative histogram; the usual choice"},
		{dp.SortedDegrees{}, "Sorted degrees", "degrees, edge DP; noise on the sorted list"},
		{dp.CumulativeDegrees{}, "Cumulative degrees", "degrees, edge DP; noise on the cumulative histogram; the more accurate"},
		{dp.Smooth{}, "Smooth", "triangles, stars, k-triangles and cliques, edge DP; Cauchy noise for the smooth sensitivity"},
		{dp.SmoothTight{}, "Smooth-tight", "the same with 5.9 times less noise"},
		{dp.NoisySensitivity{}, "Noisy sensitivity", "k-triangles, edge DP with δ; gives an interval"},
		{dp.Ladder{}, "Ladder", "triangles, stars, k-triangles and cliques, edge DP; the usual choice"},
		{dp.Recursive{}, "Recursive", "triangles and cliques, edge or node DP; caps the busiest edges or nodes"},
		{dp.R2T{}, "R2T", "edges, triangles and cliques, node DP; the largest of many capped counts"},
		{dp.GEMPack{}, "GEM-Pack", "edges, triangles and cliques, node DP; one capped count; the usual choice"},
		{dp.TwoRounds{}, "Two rounds", "triangles, local edge DP; nobody is trusted with the graph"},
	}
}

// Mechanism returns the catalogue's mechanism of that name, with options such as "max_theta=20".
func Mechanism(name string, options ...string) (dp.Mechanism, error) {
	return findWith("mechanism", Mechanisms(), name, options)
}

// Advise returns the request that [Release] would make, with the advisor's grounds if it chose. It needs no graph.
func Advise(q dp.Query, epsilon float64, options ...Option) (advisor.Advice, error) {
	c, err := configure("Advise", options, "Using", "Protecting", "Knowing")
	if err != nil {
		return advisor.Advice{}, err
	}
	return c.advise(q, epsilon)
}

func (c config) advise(q dp.Query, epsilon float64) (advisor.Advice, error) {
	if c.mechanism == nil {
		return advisor.Question{Query: q, Unit: c.unit, Facts: c.facts}.Choose(epsilon)
	}
	if c.facts != (advisor.Facts{}) {
		return advisor.Advice{}, errors.New("facts are for the advisor, which is not asked once a mechanism is named")
	}
	request := dp.Request{Query: q, Mechanism: c.mechanism, Epsilon: epsilon}
	guarantee, err := request.Guarantee()
	if err != nil {
		return advisor.Advice{}, err
	}
	return advisor.Advice{Request: request}, c.checkUnit(dp.Label(c.mechanism), guarantee)
}

// Release answers a query about g with differential privacy, and charges the ledger that [ChargedTo] names.
// Repeating it returns the same answer at no cost, so it is safe in a notebook's var. With
// [Simulate], or on a public graph with [Seed], it charges nothing and is not private. See [dp.Release.Run].
func Release(ctx context.Context, g *graph.Graph, q dp.Query, epsilon float64, options ...Option) (dp.Answer, error) {
	c, err := configure("Release", options, "Using", "Protecting", "Knowing", "Named", "ChargedTo", "Seed", "Simulate")
	if err != nil {
		return dp.Answer{}, err
	}
	advice, err := c.advise(q, epsilon)
	if err != nil {
		return dp.Answer{}, err
	}
	return advice.Answer(ctx, g, c.terms)
}
