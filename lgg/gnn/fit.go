package gnn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	ops "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Training is the record of how a network was fitted.
type Training struct {
	Backend string
	Epochs  []Epoch
	Best    int           // The epoch whose weights were kept.
	Compile time.Duration // Next to nothing if the program was compiled before.
	Run     time.Duration // All epochs, with their validation.
}

// An Epoch describes the weights before one step.
type Epoch struct {
	TrainLoss, ValidationLoss float64
	ValidationScore           float64 // Higher is better: the accuracy, or else minus the loss.
}

// A task is something that a network can learn.
type task interface {
	name() string
	// putTargets adds the task's own inputs.
	putTargets(f *feed)
	trainLoss(net *Net) Tensor
	validate(net *Net) (loss, score Tensor)
}

// A network is a trained model.
type network struct {
	Training Training

	architecture
	scaler  scaler
	weights []graph.Matrix
}

// fit trains a model with so many outputs on the whole of g at each step. It
// keeps the weights with the best validation score, and among those the least loss.
func fit(ctx context.Context, model Model, outputs int, t task, g *graph.Graph, options Options, src random.Source) (n network, err error) {
	defer catch(model, &err)
	if options, err = options.filled(); err != nil {
		return n, err
	}
	d, err := currentDevice(ctx)
	if err != nil {
		return n, err
	}
	n.architecture = architecture{model, options.Hidden, options.Layers, outputs, *options.Dropout}
	if n.scaler, err = fitScaler(options.Scaling, g.Features()); err != nil {
		return n, err
	}
	f, err := upload(g, n.scaler, max(options.Hidden, outputs))
	if err != nil {
		return n, err
	}
	defer f.free()
	t.putTargets(f)
	f.putAdamConstants(1, options)
	put(f, inKey, []uint32{0})

	start := time.Now()
	// One program validates the weights and steps them, so the two passes share
	// all that comes before the first dropout: most of the work.
	step := compile(d, "train "+t.name(), n.architecture, f, func(b *builder) []Tensor {
		loss := t.trainLoss(b.net(true))
		validationLoss, score := t.validate(b.net(false))
		return append(b.adamStep(loss), ops.Stack([]Tensor{loss, validationLoss, score}, 0))
	})
	n.Training = Training{Backend: d.name, Compile: time.Since(start)}
	f.putInitialWeights(step.specs, src.For("weights"))
	return n, n.descend(ctx, step, f, options, src.For("dropout"))
}

func (n *network) descend(ctx context.Context, step *program, f *feed, options Options, src random.Source) error {
	ctx, task := progress.Start(ctx, "Training "+n.model.Name(), options.Epochs)
	defer task.End()
	rng, start := src.Rand(), time.Now()
	best, improved := Epoch{ValidationScore: math.Inf(-1)}, 0
	for epoch := 0; epoch < options.Epochs && epoch-improved <= options.Patience; epoch++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		f.putAdamConstants(epoch+1, options)
		put(f, inKey, []uint32{rng.Uint32()})
		outputs := step.run(f)
		updated, numbers := outputs[:len(outputs)-1], download(outputs[len(outputs)-1])
		e := Epoch{float64(numbers[0]), float64(numbers[1]), float64(numbers[2])}
		n.Training.Epochs = append(n.Training.Epochs, e)
		if e.ValidationScore > best.ValidationScore {
			improved = epoch
		}
		if improved == epoch || e.ValidationScore == best.ValidationScore && e.ValidationLoss < best.ValidationLoss {
			best, n.Training.Best = e, epoch
			n.keepWeights(step.specs, f)
		}
		for i, t := range updated {
			f.set(input{adamSeries[i%len(adamSeries)], i / len(adamSeries)}, t)
		}
		if sum := e.TrainLoss + e.ValidationLoss; math.IsNaN(sum) || math.IsInf(sum, 0) {
			return fmt.Errorf("%s: the loss is %v at epoch %d; lower the learning rate or scale the features", n.model.Name(), sum, epoch)
		}
		task.Report(epoch+1, fmt.Sprintf("loss %.3f", e.TrainLoss))
	}
	n.Training.Run = time.Since(start)
	return nil
}

func (n *network) keepWeights(specs []weightSpec, f *feed) {
	n.weights = make([]graph.Matrix, len(specs))
	for i, spec := range specs {
		n.weights[i] = graph.Matrix{Rows: spec.rows, Cols: spec.cols, Data: tensors.MustCopyFlatData[float32](f.tensors[input{"weight", i}])}
	}
}

// apply runs the trained network on g, with the features of some nodes withheld.
func (n *network) apply(ctx context.Context, purpose string, g *graph.Graph, hidden []int, output func(*Net) Tensor) (out graph.Matrix, err error) {
	defer catch(n.model, &err)
	if got, want := g.Features().Cols, len(n.scaler.unit); got != want {
		return out, fmt.Errorf("the model was trained on %d features, and %s has %d", want, g.Name(), got)
	}
	d, err := currentDevice(ctx)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return out, err
	}
	f, err := upload(g, n.scaler, max(n.hidden, n.outputs))
	if err != nil {
		return out, err
	}
	defer f.free()
	f.putMask(inHidden, hidden)
	for i, w := range n.weights {
		put(f, input{"weight", i}, w.Data, w.Rows, w.Cols)
	}
	p := compile(d, purpose, n.architecture, f, func(b *builder) []Tensor { return []Tensor{output(b.net(false))} })
	return graph.Matrix{Rows: g.NumNodes(), Cols: n.outputs, Data: download(p.run(f)[0])[:g.NumNodes()*n.outputs]}, nil
}
