package utility

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Study compares what models learn from one synthetic graph with what they learn from its original.
// All its scores are on the same real nodes, from whose labels the scored model did not learn.
type Study struct {
	Untested string // Why it could not be done. The rest is then unset.

	Rounds              int
	Original, Synthetic Scores // Of the models that were trained on each.
	// Shortfall is how far the synthetic graph's best balanced accuracy is below the original's, with a 95% interval.
	Shortfall result.Value
}

// Scores are those of the models that were trained on one graph.
type Scores struct {
	Models []gnn.Score
	Chosen int // The model with the best balanced accuracy on the rounds' real validation nodes.
}

// Best returns the chosen model's score.
func (s Scores) Best() gnn.Score { return s.Models[s.Chosen] }

// CrossValidate makes a [Study]. It deals the labelled nodes of each graph into [Folds], class by class. In a round
// the models learn from three folds of a graph, with all classes weighed alike, and stop by a fourth. They are
// validated on the original's fourth, and tested on its fifth. A real class with fewer nodes than folds is not scored.
//
// Each round tests another fold. A small graph gets all five, so that each of its nodes is tested once, and
// a large one gets a single round unless a class is very small. A round trains each model twice.
//
// The generator may have seen the labels of the test nodes, which can flatter it. An experiment hides them.
func CrossValidate(
	ctx context.Context, original, synthetic *graph.Graph, models []gnn.Model, src random.Source,
) (Study, error) {
	synthetic = synthetic.AlignedWith(original)
	actual, made := deal(original, Folds, src.For("folds")), deal(synthetic, 1, src.For("folds"))
	if reason := checkStudy(actual, made, models); reason != nil {
		return Study{Untested: reason.Error()}, nil //nolint:nilerr // It is a finding.
	}
	rounds := roundsFor(max(epochCost(original), epochCost(synthetic)), actual.sizes)
	ours, err := actual.trials(ctx, actual, models, rounds, src)
	if err != nil {
		return Study{}, err
	}
	theirs, err := made.trials(ctx, actual, models, rounds, src)
	if errors.Is(err, errUnfit) {
		return Study{Untested: err.Error()}, nil
	}
	if err != nil {
		return Study{}, err
	}
	s := Study{Rounds: rounds, Original: scoresOf(original, ours), Synthetic: scoresOf(original, theirs)}
	s.Shortfall = shortfall(original, ours[s.Original.Chosen].test, theirs[s.Synthetic.Chosen].test)
	return s, nil
}

// epochCost is roughly in proportion to the time of an epoch. Cora's is 4.6 million.
func epochCost(g *graph.Graph) float64 {
	return float64(g.NumNodes())*float64(g.Features().Cols+200) + 30*float64(g.NumEdges())
}

// roundsFor returns as many rounds as cost no more than three on Cora. It adds more if the real classes are
// so small that the standard error of a balanced accuracy could exceed 5 points.
func roundsFor(cost float64, sizes []int) int {
	const affordable, standardError = 15e6, 0.05
	variance := 0.0 // In one round, at most.
	for _, size := range sizes {
		variance += 0.25 * Folds / float64(size) / float64(len(sizes)*len(sizes))
	}
	needed := int(math.Ceil(variance / (standardError * standardError)))
	return min(Folds, max(int(affordable/cost), needed))
}

func checkStudy(actual, made folding, models []gnn.Model) error {
	seesSkeleton := func(m gnn.Model) bool { return !gnn.ReadsTypes(m) }
	readsFeatures := !actual.g.Typed() || slices.ContainsFunc(models, seesSkeleton)
	switch ours, theirs := actual.g.Features().Cols, made.g.Features().Cols; {
	case len(models) == 0:
		return errors.New("no model was asked for")
	case actual.g.Labels().Classes == nil:
		return errors.New("the original has no labels")
	case readsFeatures && len(actual.g.NodeSets()) > 1:
		return errors.New("the original has several node sets, which not all of the models tell apart")
	case readsFeatures && ours == 0:
		return errors.New("the original has no features")
	case len(actual.sizes) < 2:
		return fmt.Errorf("the original does not have two classes of %d nodes or more", Folds)
	case made.sizes == nil:
		return errors.New("the synthetic graph has no labels")
	case readsFeatures && ours != theirs:
		return errors.New("its features are not the original's")
	}
	for _, model := range models {
		if err := checkTrainable(model, actual.round(0), made.round(0)); err != nil {
			return err
		}
	}
	return nil
}

var errUnfit = errors.New("its model does not fit the original")

// Marks say which of some real nodes a model got right.
type marks struct {
	nodes []int
	hits  []bool
}

func pooled(rounds []marks) (all marks) {
	for _, m := range rounds {
		all.nodes, all.hits = append(all.nodes, m.nodes...), append(all.hits, m.hits...)
	}
	return all
}

func (m marks) score(g *graph.Graph) gnn.Score { return gnn.NewScore(g, m.nodes, m.hits) }

// A trial holds one model's marks in each round.
type trial struct{ validation, test []marks }

// trials trains each model on the folds in each round, and marks it on the original's.
func (f folding) trials(
	ctx context.Context, original folding, models []gnn.Model, rounds int, src random.Source,
) ([]trial, error) {
	trials := make([]trial, len(models))
	for round := range rounds {
		g, actual := f.round(round), original.round(round)
		validation, test := actual.Labeled(graph.Validation), actual.Labeled(graph.Test)
		for i, model := range models {
			classifier, err := gnn.Train(ctx, model, g, gnn.Options{Balanced: true}, src.For(model.Name()).At(round))
			if err != nil {
				return nil, err
			}
			if reason := classifier.CheckApplicable(actual); reason != nil {
				return nil, fmt.Errorf("%w: %w", errUnfit, reason)
			}
			hits, err := classifier.Hits(ctx, actual, slices.Concat(validation, test))
			if err != nil {
				return nil, err
			}
			trials[i].validation = append(trials[i].validation, marks{validation, hits[:len(validation)]})
			trials[i].test = append(trials[i].test, marks{test, hits[len(validation):]})
		}
	}
	return trials, nil
}

func scoresOf(original *graph.Graph, trials []trial) (s Scores) {
	highest := -1.0
	for i, t := range trials {
		s.Models = append(s.Models, pooled(t.test).score(original))
		if balanced, _ := pooled(t.validation).score(original).Balanced.Float(); balanced > highest {
			highest, s.Chosen = balanced, i
		}
	}
	return s
}

// trainingLuck is the standard deviation that training is taken to add to one round's shortfall.
const trainingLuck = 0.01

// shortfall returns a's balanced accuracy less b's. Its 95% interval allows for the choice of the
// nodes and the luck of training, or for the spread between the rounds if that is wider.
func shortfall(g *graph.Graph, a, b []marks) result.Value {
	difference, variance := pairedDifference(g, pooled(a), pooled(b))
	variance += trainingLuck * trainingLuck / float64(len(a))
	if len(a) > 1 {
		each := make([]float64, len(a))
		for round := range each {
			each[round], _ = pairedDifference(g, a[round], b[round])
		}
		variance = max(variance, stat.Variance(each, nil)/float64(len(each)))
	}
	radius := 1.96 * math.Sqrt(variance)
	return result.Bounded(difference, max(-1, difference-radius), min(1, difference+radius))
}

// pairedDifference returns the balanced accuracy of a less that of b on the same nodes, and its variance.
// That adds half a node to each cell of each class's table, so that a few nodes that agree prove little.
//
// Reference: Agresti and Min, Statistics in Medicine 24, 2005.
func pairedDifference(g *graph.Graph, a, b marks) (difference, variance float64) {
	tables := make([]struct{ nodes, onlyA, onlyB float64 }, len(g.Labels().Classes))
	for i, v := range a.nodes {
		table := &tables[g.Label(v)]
		table.nodes++
		if a.hits[i] && !b.hits[i] {
			table.onlyA++
		} else if b.hits[i] && !a.hits[i] {
			table.onlyB++
		}
	}
	classes := 0.0
	for _, table := range tables {
		if table.nodes > 0 {
			n, lead := table.nodes+2, table.onlyA-table.onlyB
			classes++
			difference += lead / table.nodes
			variance += (table.onlyA + table.onlyB + 1 - lead*lead/n) / (n * n)
		}
	}
	return difference / classes, variance / (classes * classes)
}
