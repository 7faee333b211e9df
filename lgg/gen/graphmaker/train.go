package graphmaker

import (
	"context"
	"fmt"
	"math"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// An updater corrupts the graph up to a step, moves the weights once, and returns the loss.
type updater func(adam *neural.Optimizer, at step, src random.Source) float64

// A training fits one denoiser, in rounds that take each step of its noise in turn.
type training struct {
	session
	name   string
	adam   *neural.Optimizer
	noise  schedule
	update updater
	src    random.Source
}

// train returns a denoiser's weights. A point of its curve is a mean over all the steps of the noise.
func (t trainer) train(
	ctx context.Context, w *neural.Weights, noise schedule, rate float64, src random.Source, update updater,
) (weights neural.Floats, err error) {
	adam := t.NewOptimizer(w, w.Draw(src.For("weights")), neural.Adam{AMSGrad: true, Clip: 10})
	run := training{t.session, "GraphMaker's " + w.Name, adam, noise, update, src}
	var curve result.LossCurve
	if t.Options.Updates > 0 {
		weights, curve, err = run.annealed(rate, t.Options.Updates)
	} else {
		batches := math.Ceil(float64(num.Pairs(t.g.NumNodes())) / float64(t.Options.Pairs))
		weights, curve, err = run.untilPlateau(ctx, rate, max(1, int(batches)))
	}
	for i := range curve.Points {
		curve.Points[i].Step *= noise.steps()
	}
	t.Curves = append(t.Curves, curve)
	return weights, err
}

// round returns the mean loss of a round, given the learning rate of each update.
func (t training) round(round int, rateOf func(update int) float64) (loss float64) {
	steps := t.noise.steps()
	for i := round * steps; i < (round+1)*steps; i++ {
		at := t.noise.at(1 + i%steps)
		t.adam.SetRate(rateOf(i))
		t.setTime(at)
		loss += t.update(t.adam, at, t.src.At(i)) / float64(steps)
	}
	return loss
}

// annealed makes at least so many updates, while the rate falls to 0.
func (t training) annealed(rate float64, updates int) (neural.Floats, result.LossCurve, error) {
	rounds := parallel.Count(updates, t.noise.steps())
	rateOf := func(i int) float64 { return rate * neural.CosineAnnealing(i, rounds*t.noise.steps()) }
	curve, err := t.Train(t.name, rounds, func(round int) float64 { return t.round(round, rateOf) })
	return t.adam.Values(), curve, err
}

// untilPlateau runs epochs of at least so many updates, and returns the weights after the one with the least loss.
func (t training) untilPlateau(
	ctx context.Context, rate float64, updates int,
) (best neural.Floats, curve result.LossCurve, err error) {
	rounds := parallel.Count(updates, t.noise.steps())
	curve.Name = t.name
	p := plateau{rate: rate, least: math.Inf(1)}
	for pass := t.Resume(t.name, &p, &best, &curve); !p.over(); pass() {
		mean := 0.0
		_, err := neural.Train(ctx, fmt.Sprint(t.name, ", epoch ", p.epochs+1), rounds, func(round int) float64 {
			loss := t.round(p.epochs*rounds+round, func(int) float64 { return p.rate })
			mean += loss / float64(rounds)
			return loss
		})
		if err != nil {
			return nil, curve, err
		}
		if p.record(mean) {
			best = t.adam.Values()
		}
		curve.Points = append(curve.Points, result.LossPoint{Step: p.epochs * rounds, Loss: mean})
	}
	return best, curve, nil
}

// A plateau is the authors' schedule: PyTorch's ReduceLROnPlateau with the factor 0.9 and a
// patience of 5, and early stopping with a patience of 20, for at most 10,000 epochs.
type plateau struct {
	rate, least   float64
	epochs, stale int // All of them, and those since the least loss.
}

// record takes an epoch's loss, and reports whether it is the least so far.
func (p *plateau) record(loss float64) bool {
	p.epochs++
	if loss < p.least {
		p.least, p.stale = loss, 0
		return true
	}
	p.stale++
	if p.stale%6 == 0 {
		p.rate *= 0.9
	}
	return false
}

func (p *plateau) over() bool { return p.stale == 20 || p.epochs == 10_000 }
