package eval

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/align"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Role is the part that a [Subject] plays in a comparison.
type Role int

// The roles.
const (
	Synthetic Role = iota // A graph that a method made.
	Original              // The original itself, which gives the baseline.
	Control               // The negative control that an [Attack] makes for itself.
)

// A Subject is what a measure is applied to. Only a synthetic one needs more than its role.
type Subject struct {
	Role  Role
	Graph *graph.Graph
	Refit Refit // The method that made the graph, if it is at hand. Some attacks need it.
	// Traced means that the graph's nodes are the original's, and that its ids say which is which.
	// Equal ids alone do not show that, since unrelated graphs both number their nodes from 0.
	Traced bool
}

// Counterparts returns for each of the original's nodes the subject's node that stands for it. It returns nil unless
// the subject's graph is the original itself, or is Traced and has each of the original's ids once and no other.
func Counterparts(original *graph.Graph, s Subject) []int {
	if !s.Traced && s.Graph != original || s.Graph.NumNodes() != original.NumNodes() {
		return nil
	}
	counterparts := align.ByID(original, s.Graph)
	taken := make([]bool, len(counterparts))
	for _, w := range counterparts {
		if w < 0 || taken[w] {
			return nil
		}
		taken[w] = true
	}
	return counterparts
}

// Run measures a subject against the original. Experiments and reports take all their scores through it.
// To an attack, the original and the control are each a method that returns the same graph whatever it is given.
func Run(
	ctx context.Context, m Measure, original *graph.Graph, s Subject, src random.Source,
) ([]result.Measurement, error) {
	work := func(ctx context.Context) ([]result.Measurement, error) { return run(ctx, m, original, s, src) }
	return kept.Do(ctx, kept.Key{"measure", m, original, s, src}, work)
}

func run(
	ctx context.Context, m Measure, original *graph.Graph, s Subject, src random.Source,
) ([]result.Measurement, error) {
	attack, isAttack := m.(Attack)
	switch {
	case s.Role == Original:
		s = constant(original)
	case s.Role == Control && isAttack:
		s = constant(attack.Control(original, src))
	case s.Role == Control:
		return nil, fmt.Errorf("%s is no attack, and has no control", m.Name())
	}
	s = s.withClassNamesOf(original)
	var values []result.Value
	var err error
	switch nodeWise, isNodeWise := m.(NodeWise); {
	case isAttack && s.Refit != nil:
		values, err = attack.Probe(ctx, original, s.Graph, s.Refit, src)
	case isNodeWise:
		values, err = nodeWise.ScoreNodes(ctx, original, s.Graph, Counterparts(original, s), src)
	default:
		values, err = m.Score(ctx, original, s.Graph, src)
	}
	if err != nil {
		return nil, err
	}
	metrics := m.Metrics()
	if len(values) != len(metrics) {
		return nil, fmt.Errorf("it returned %d values for %d metrics", len(values), len(metrics))
	}
	return result.Pair(metrics, values), nil
}

// withClassNamesOf undoes the renaming of classes that are addresses or phone numbers, since measures go by name.
func (s Subject) withClassNamesOf(original *graph.Graph) Subject {
	if s.Graph != nil {
		s.Graph = s.Graph.WithClassNamesOf(original)
	}
	if refit := s.Refit; refit != nil {
		s.Refit = func(ctx context.Context, g *graph.Graph, src random.Source) (*graph.Graph, error) {
			made, err := refit(ctx, g, src)
			if err != nil {
				return nil, err
			}
			return made.WithClassNamesOf(g), nil
		}
	}
	return s
}

func constant(g *graph.Graph) Subject {
	refit := func(context.Context, *graph.Graph, random.Source) (*graph.Graph, error) { return g, nil }
	return Subject{Graph: g, Refit: refit}
}
