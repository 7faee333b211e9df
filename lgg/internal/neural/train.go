package neural

import (
	"context"
	"fmt"
	"math"

	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/result"
)

// curvePoints is the most points that a loss curve has.
const curvePoints = 200

// Train calls step so many times, and returns the curve of the losses that it
// gives: up to 200 points, each the mean since the one before. It shows progress
// and the loss, and stops if ctx ends or the loss is not finite.
func Train(ctx context.Context, name string, steps int, step func(i int) (loss float64)) (result.LossCurve, error) {
	return (&loop{curve: result.LossCurve{Name: name}}).run(ctx, steps, step, func() {})
}

// Train is the function [Train], and goes on after an interrupt. State is as for [Session.Resume].
func (s *Session) Train(name string, steps int, step func(i int) float64, state ...any) (result.LossCurve, error) {
	l := &loop{curve: result.LossCurve{Name: name}}
	return l.run(s.ctx, steps, step, s.Resume(name, append([]any{l}, state...)...))
}

// A loop is how far [Train] has come.
type loop struct {
	done  int
	sum   float64 // Of the losses since the curve's last point.
	curve result.LossCurve
}

func (l *loop) run(ctx context.Context, steps int, step func(int) float64, pass func()) (result.LossCurve, error) {
	ctx, task := progress.Start(ctx, "Training "+l.curve.Name, steps)
	defer task.End()
	every := (steps + curvePoints - 1) / curvePoints
	for i := l.done; i < steps; i++ {
		if err := ctx.Err(); err != nil {
			return l.curve, err
		}
		loss := step(i)
		if math.IsNaN(loss) || math.IsInf(loss, 0) {
			return l.curve, fmt.Errorf("the loss of %s is %v at step %d; lower the learning rate or scale the features",
				l.curve.Name, loss, i)
		}
		l.done++
		l.sum += loss
		mean := l.sum / float64(i%every+1)
		if l.done%every == 0 || l.done == steps {
			l.curve.Points = append(l.curve.Points, result.LossPoint{Step: l.done, Loss: mean})
			l.sum = 0
		}
		task.Report(l.done, fmt.Sprintf("loss %.3g", mean))
		pass()
	}
	return l.curve, nil
}

// CosineAnnealing returns the share of the learning rate to use at one of so many steps.
// That is a linear warm-up over the first twentieth, times cosine annealing.
func CosineAnnealing(step, steps int) float64 {
	return min(1, 20*float64(step+1)/float64(steps)) * (1 + math.Cos(math.Pi*float64(step)/float64(steps))) / 2
}

// MultiStep is the alternative to [CosineAnnealing] in GraphRNN's code: the share of the
// learning rate falls to 0.3 of itself at each milestone, a number of steps.
func MultiStep(step int, milestones ...int) float64 {
	share := 1.0
	for _, milestone := range milestones {
		if step >= milestone {
			share *= 0.3
		}
	}
	return share
}
