// Package private holds the generators that promise something about privacy.
//
// All but [KAnonymity] and [PrivHRG] are differentially private, and are a [Mechanism]. [Generate]
// makes a release with one, and charges a ledger. Its Fit is for experiments: it takes the noise from a
// seed and the graph as public, so what it makes is not private, and its origin says so.
//
// A release from the user's own data holds only what its guarantee covers, and what the user has
// declared public: see [PublicPart]. The promise is for the graph that is made, and not for errors,
// notices, time or memory.
//
// The nodes of each generator that is a [gen.Perturber] are the original's, one for one. They
// are shuffled, but edge privacy does not promise that nobody can undo that.
package private

import (
	"context"
	"strings"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Mechanism is a differentially private generator. On the user's own data it is
// shown only the nodes and the edges, unless it is a [Selector].
type Mechanism interface {
	gen.Protector
	// Guarantee returns what a release costs, or why the options are unfit.
	Guarantee() (dp.Guarantee, error)
	// Draw fits a model to its [Input], whose nodes are in random order. It draws all the
	// noise, so that any number of samples from the model cost no more.
	Draw(ctx context.Context, input *graph.Graph, src *noise.Source) (gen.Model, error)
}

// An Accounted mechanism says how its steps add up, so that a ledger of the rule [dp.Renyi] can charge it less.
type Accounted interface {
	Mechanism
	// Accountant returns that of the one [dp.Budget] from which Draw takes all its noise.
	Accountant() dp.Accountant
}

// A UnitChooser is a mechanism that can hide either edges or nodes.
type UnitChooser interface {
	Mechanism
	// ForUnit returns the same mechanism, set to hide the unit unless its options name the other.
	ForUnit(unit dp.Unit) Mechanism
}

// ForUnit is [UnitChooser.ForUnit]. It returns any other generator as it is, and every one if the unit is empty.
func ForUnit(generator gen.Generator, unit dp.Unit) gen.Generator {
	if chooser, ok := generator.(UnitChooser); ok && unit != "" {
		return chooser.ForUnit(unit)
	}
	return generator
}

// A Publisher is a mechanism whose models hold nothing but released and public values, and are [gen.Saver]s. A ledger
// keeps such a model with its graph, and it may be published under the same guarantee.
type Publisher interface {
	Mechanism
	gen.Loader
	// Marked returns a model that Draw made, or Load read, with the origin of its graphs changed.
	Marked(model gen.Model, mark func(graph.Origin) graph.Origin) gen.Model
}

// Fit runs a mechanism as its paper describes it, with seeded noise, on a graph that is taken as public.
func Fit(ctx context.Context, m Mechanism, g *graph.Graph, src random.Source) (gen.Model, error) {
	return dp.Release[gen.Model]{
		Input: func(g *graph.Graph) (*graph.Graph, error) { return Input(m, g) },
		Draw:  func(input *graph.Graph, src *noise.Source) (gen.Model, error) { return m.Draw(ctx, input, src) },
		Whole: gen.KeepsTypes(m),
	}.RunSeeded(g.WithPublic(true), src)
}

// These come before a guarantee that does not hold.
const (
	simulated = graph.NotPrivate + ": the noise came from a seed. With secure noise: "
	practised = graph.NotPrivate + ": practice on a public graph. In a real release: "
)

// Origin returns the origin of a mechanism's graphs, which hold the given things unprotected.
// It marks them as a simulation, and only a ledger's release takes the mark away.
func Origin(m Mechanism, unprotected []string) (graph.Origin, error) {
	promise, err := m.Protection()
	if len(unprotected) > 0 {
		promise += takenAsPublic + prose.Joined(unprotected) + "."
	}
	return graph.Origin{Method: m.Name(), Guarantee: simulated + promise, Seeded: true}, err
}

// marked returns a release with the origin for its mode.
func marked(g *graph.Graph, mode dp.Mode) *graph.Graph {
	return g.WithOrigin(markedOrigin(g.Origin(), mode))
}

func markedOrigin(origin graph.Origin, mode dp.Mode) graph.Origin {
	promise := strings.TrimPrefix(strings.TrimPrefix(origin.Guarantee, simulated), practised)
	origin.Guarantee = map[dp.Mode]string{dp.Simulated: simulated, dp.Practised: practised}[mode] + promise
	origin.Seeded = mode == dp.Simulated
	return origin
}

// ordinary returns a source for choices that no guarantee rests on.
func ordinary(src *noise.Source) random.Source { return random.Seed(src.Rand().Uint64()) }

func edgeGuarantee(epsilon float64) (dp.Guarantee, error) {
	if epsilon == 0 {
		return dp.Guarantee{}, limits.ErrNoEpsilon
	}
	return dp.Guarantee{Unit: dp.Edge, Epsilon: epsilon}, dp.CheckEpsilon(epsilon)
}

func edgeBudget(epsilon float64, src *noise.Source) *dp.Budget {
	return dp.NewBudget(dp.Guarantee{Unit: dp.Edge, Epsilon: epsilon}, dp.Pure, src)
}

// spend is [dp.Budget.Spend] for a step whose coins allow for the rounding of its ε.
func spend(budget *dp.Budget) (epsilon float64, err error) {
	_, err = budget.Spend()
	return budget.Epsilon(), err
}

// EdgesOnly returns the promise of a mechanism with edge DP, given what its Guarantee returns.
func EdgesOnly(guarantee dp.Guarantee, err error) (string, error) {
	return "The edges have " + guarantee.String() + ". Who is in the graph is not hidden.", err
}

// A provenance is the origin that a model records on each of its graphs.
type provenance struct{ origin graph.Origin }

// Origin returns the origin of the model's graphs.
func (s provenance) Origin() graph.Origin { return s.origin }

func newProvenance(m Mechanism, unprotected []string, keepIDs bool) (provenance, error) {
	if keepIDs {
		unprotected = append(unprotected, "the ids")
	}
	origin, err := Origin(m, unprotected)
	return provenance{origin}, err
}

// mark records g's origin, and splits it in proportions that say nothing of the original's.
func (s provenance) mark(g *graph.Graph, src random.Source) *graph.Graph {
	shares := graph.Shares{Train: 0.6, Validation: 0.2, Test: 0.2}
	return g.WithName(s.origin.Method).WithOrigin(s.origin).EnsureSplit(shares, src.For("split"))
}
