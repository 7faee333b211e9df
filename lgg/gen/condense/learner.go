package condense

import (
	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/random"
)

// The arrays that only learning needs.
const (
	inScores       = "scores" // Of g, for each ordered pair.
	inOnce         = "propagated once"
	inTwice        = "propagated twice"
	inTruth        = "truth" // Y′, one-hot.
	inClassWeights = "class weights"
)

func gradientOf(array string) string { return "gradient of " + array }

// hops are X′, ÂX′ and Â²X′, where Â = (D+I)^-½ (A′+I) (D+I)^-½.
type hops [3]tensor

// An objective is a method's loss, less its [edgeTerms].
type objective func(*net, hops) tensor

// edgeTerms are what a loss asks of A′ itself. Weights under the threshold count as 0. And the loss
// is less by smoothness × similarity: Σ Aᵢⱼsᵢⱼ / ΣA, where sᵢⱼ is the mean over features
// of the RBF kernel exp(−(xᵢ − xⱼ)²/2).
type edgeTerms struct{ threshold, smoothness float64 }

// tiny keeps the similarity of a graph without edges at 0.
const tiny = 1e-9

// A propagator makes A′ from g's scores, and the hops from A′.
type propagator interface {
	// updateAdjacency runs g. It comes first, and again whenever X′ or g has changed.
	updateAdjacency()
	// setPropagated gives the device Â²X′.
	setPropagated()
	// differentiate returns a loss, and gives the device its gradients for the scores
	// and, with those held fixed, for X′.
	differentiate(purpose string, loss objective) float64
}

// A learner changes a session's X′ and g. A step has three parts: g scores the pairs; the loss
// gives its gradient for those scores; and g runs again, to backpropagate that. So only a chunk's
// layers are ever stored.
type learner struct {
	*session
	propagator
	counts               []int // Of each class's nodes.
	featureAdam, mlpAdam *neural.Optimizer
	learnsMLP            bool
}

func newLearner(s *session, options Options, terms edgeTerms) *learner {
	l := &learner{session: s, counts: sizes(byClass(s.Labels, len(s.Classes)))}
	if s.sparse() {
		l.propagator = newSparseAdjacency(s, terms)
	} else {
		l.propagator = newDenseAdjacency(s, terms)
	}
	l.featureAdam = l.newAdam(inFeatures, *options.FeatureRate)
	l.mlpAdam = l.newAdam(inMLP, *options.NetworkRate)
	l.SetFloats(inTruth, oneHot(l.Labels, len(l.Classes)), l.rows, len(l.Classes))
	l.SetFloats(inClassWeights, classWeights(l.counts), len(l.Classes), 1)
	return l
}

// newAdam treats an array as one weight.
func (l *learner) newAdam(array string, rate float64) *neural.Optimizer {
	values, weights := l.Floats(array), &neural.Weights{Name: array}
	weights.Matrix(1, len(values), nil)
	return l.NewOptimizer(weights, values, neural.Adam{Rate: rate})
}

// beginRound starts one of so many rounds. They come in cycles of 50, or in one if they are fewer. In
// the first fifth of a cycle g learns, and in the rest X′. A cycle begins with new candidates. Spare
// rounds at the end lengthen the last cycle, so that X′ always has time to suit g.
func (l *learner) beginRound(round, rounds int, src random.Source) {
	cycle := min(50, rounds)
	place := round - cycle*min(round/cycle, rounds/cycle-1)
	l.learnsMLP = 5*place < cycle
	if place == 0 && l.sparse() {
		l.fetch()
		l.Pairs = neural.Must(drawCandidates(l.ctx, l.scaled(), l.Pairs.Slots, src.For("candidates").At(round)))
		l.setCandidates()
	}
}

// fetch brings the model up to date with the device.
func (l *learner) fetch() {
	l.Features, l.Network = l.Floats(inFeatures)[:len(l.Features)], l.Floats(inMLP)
}

// gradients gives the device those of a loss for X′ and g, and returns its value.
func (l *learner) gradients(purpose string, loss objective) float64 {
	value := l.differentiate(purpose, loss)
	l.backpropagate()
	return value
}

// step moves g or X′, whichever this round is for, down a loss, and returns its value before that.
func (l *learner) step(purpose string, loss objective) float64 {
	value := l.gradients(purpose, loss)
	if l.learnsMLP {
		l.mlpAdam.StepAlong(gradientOf(inMLP))
	} else {
		l.featureAdam.StepAlong(gradientOf(inFeatures))
	}
	return value
}

// crossEntropy returns its mean over the rows that have a class.
func crossEntropy(logits, truth tensor) tensor {
	return ops.Neg(ops.Div(ops.ReduceAllSum(ops.Mul(truth, ops.LogSoftmax(logits, -1))), ops.ReduceAllSum(truth)))
}
