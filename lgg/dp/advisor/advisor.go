// Package advisor chooses a private mechanism, says why, and predicts its error.
//
// Start with a [Question]. [Question.Choose] answers at once, [Question.Advise] adds
// the prediction, and [Question.EpsilonFor] finds the ε for a wanted error.
//
// It never sees the secret graph, so its advice costs no privacy. That holds only
// if the facts that it is given are public: published figures or rough guesses,
// not numbers read off the graph.
package advisor

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Facts are what is publicly known of a graph, roughly. Zero means unknown.
type Facts struct {
	Nodes      int     `json:"nodes,omitempty" help:"about how many nodes there are"`
	MeanDegree float64 `json:"mean_degree,omitempty" help:"about how many neighbours a node has"`
	MaxDegree  int     `json:"max_degree,omitempty" help:"about how many the best connected one has"`
	Clustering float64 `json:"clustering,omitempty" help:"the share of a typical node's pairs of neighbours that are joined"`
}

func (f Facts) check() error {
	most := float64(cmp.Or(f.Nodes, graph.MaxNodes) - 1)
	switch {
	case f.Nodes < 0 || f.Nodes > graph.MaxNodes:
		return fmt.Errorf("a graph cannot have %d nodes", f.Nodes)
	case !(0 <= f.MeanDegree && f.MeanDegree <= most):
		return fmt.Errorf("the mean degree must be positive and less than the number of nodes, not %v", f.MeanDegree)
	case f.MaxDegree != 0 && (float64(f.MaxDegree) < f.MeanDegree || float64(f.MaxDegree) > most):
		return fmt.Errorf("the largest degree must be at least the mean and less than the number of nodes, not %d",
			f.MaxDegree)
	case !(0 <= f.Clustering && f.Clustering <= 1):
		return fmt.Errorf("the clustering must be from 0 to 1, not %v", f.Clustering)
	}
	return nil
}

// A Question is what to release, what to hide, and what everyone knows already.
type Question struct {
	Query dp.Query
	Unit  dp.Unit // The default is [dp.Query.UsualUnit].
	Facts Facts
}

// Advice is a request that is ready to release, with the grounds for it.
type Advice struct {
	dp.Request
	Reason   string
	Warnings []string
	// Errors on a random graph with the facts given, as [dp.Value.ErrorFrom]
	// measures them: half of all answers are within Typical, and nine in ten within Likely.
	Typical, Likely result.Value
}

// Choose returns advice at once, without predicting the error. Its choice for a question
// stays the same in later versions, since a ledger knows a release again by its mechanism.
func (q Question) Choose(epsilon float64) (Advice, error) {
	unit := cmp.Or(q.Unit, q.Query.UsualUnit())
	if err := errors.Join(q.Query.Check(), unit.Check(), dp.CheckEpsilon(epsilon), q.Facts.check()); err != nil {
		return Advice{}, err
	}
	a := Advice{Request: dp.Request{Query: q.Query, Epsilon: epsilon}}
	switch {
	case q.Query == dp.Degrees() && unit == dp.Node:
		a.Mechanism, a.Reason = q.Facts.thetaBlocks(epsilon)
	case q.Query == dp.Degrees():
		a.Mechanism = dp.CumulativeDegrees{}
		a.Reason = "One edge moves the cumulative histogram by only 2, and its noise is smoothed by making it rise."
	case unit == dp.Node:
		a.Mechanism = dp.GEMPack{}
		a.Reason = "One node can be in any number of copies, so its share must be capped; " +
			"this chooses the cap privately."
		a.warn("The answer tends to be too low, since the busiest nodes are capped.")
	case q.Query == dp.Edges():
		a.Mechanism = dp.Laplace{}
		a.Reason = "One edge changes this count by exactly 1, so nothing beats plain noise, " +
			"and an interval comes with it."
	default:
		a.Mechanism = dp.Ladder{}
		a.Reason = "Its noise follows this graph's sensitivity and not the worst graph's, " +
			"and unlike smooth-tight it is very seldom far off."
	}
	if _, err := a.Guarantee(); err != nil {
		return Advice{}, fmt.Errorf("no mechanism gives a useful answer for %v under %s DP; "+
			"use edge DP, or laplace with max_nodes", q.Query, unit)
	}
	if signal := float64(q.Facts.Nodes) * epsilon; unit == dp.Node && signal > 0 && signal < 500 {
		a.warn(fmt.Sprintf("Nodes times ε is only %.3g. Below about 500, node DP leaves little of the answer.", signal))
	}
	if epsilon > 10 {
		a.warn("An ε above 10 lets the odds on a secret change more than 20,000-fold, which is hardly privacy.")
	}
	return a, nil
}

func (a *Advice) warn(warning string) { a.Warnings = append(a.Warnings, warning) }

func (f Facts) thetaBlocks(epsilon float64) (dp.Mechanism, string) {
	const why = "It usually has the least error of the node-private degree mechanisms. "
	if f.Nodes == 0 || f.MeanDegree == 0 {
		return dp.ThetaBlocks{Nodes: f.Nodes},
			why + "With a rough number of nodes and mean degree, no ε would go on choosing the cap on degrees."
	}
	theta := math.Round(f.MeanDegree * math.Pow(float64(f.Nodes)*epsilon/f.MeanDegree, 0.25))
	return dp.ThetaBlocks{Theta: int(max(2, min(theta, float64(f.Nodes), 1<<16))), Nodes: f.Nodes},
		why + "The number of nodes and the mean degree fix the cap on degrees, so all of ε goes on the answer."
}

// String gives the choice, the reason, the prediction and any warnings.
func (a Advice) String() string {
	guarantee, err := a.Guarantee()
	if err != nil {
		return err.Error()
	}
	lines := []string{fmt.Sprintf("For %v under %v, use %s.", a.Query, guarantee, dp.Label(a.Mechanism)), a.Reason}
	typical, predicted := a.Typical.Float()
	likely, _ := a.Likely.Float()
	switch {
	case !predicted:
		lines = append(lines, "The error is not predicted, because "+a.Typical.Reason()+".")
	case a.Query == dp.Degrees():
		lines = append(lines, fmt.Sprintf("On a random graph with these facts, the L1 error is typically %.2g, "+
			"and under %.2g nine times in ten.", typical, likely))
	default:
		lines = append(lines, fmt.Sprintf("On a random graph with these facts, the error is typically ±%s, "+
			"and within ±%s nine times in ten.", percent(typical), percent(likely)),
			"A real graph can be several times worse, so leave room.")
	}
	for _, warning := range a.Warnings {
		lines = append(lines, "Warning: "+warning)
	}
	return strings.Join(lines, "\n")
}

func percent(share float64) string {
	if share >= 0.1 {
		return fmt.Sprintf("%.0f%%", 100*share)
	}
	return fmt.Sprintf("%.2g%%", 100*share)
}
