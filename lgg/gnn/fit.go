package gnn

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Training is the record of how a GNN was fitted.
type Training struct {
	result.History
	Backend  string
	Batch    int             // The most nodes that a step learnt from, or 0 if it saw the whole graph.
	Compiled int             // How many programs were not there already.
	Prepare  time.Duration   // Compiling, and laying out the graph for the device.
	Times    []time.Duration // Of each epoch with its validation. On the whole graph they leave out Prepare.
}

// PerEpoch returns the median time of an epoch.
func (t Training) PerEpoch() time.Duration {
	if len(t.Times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(t.Times))[(len(t.Times)-1)/2]
}

// A trainer is a session in which a module is fitted.
type trainer struct {
	*session
	adam   *neural.Optimizer
	record *Training
	// state points to what the task's epochs change, besides the session.
	state *[]any
}

// An epochFunc trains for one epoch. It returns how good some weights of that epoch are, and those weights.
type epochFunc func(ctx context.Context) (result.Epoch, []float32, error)

// A task is something to learn from a graph.
type task struct {
	key             kept.Key // Its name, and all that start depends on but g and the arguments of fit.
	g               *graph.Graph
	inputs, outputs int // The model's widths.
	// start prepares the trainer, given the view of all of g.
	start func(t trainer, whole view) (epochFunc, error)
	// typed says that the model is to tell g's sets and relations apart.
	typed bool
}

// A fitted module comes with the record of its training.
type fitted struct {
	*module
	record Training
}

// fit trains a model on the task.
func (task task) fit(ctx context.Context, model Model, options Options, src random.Source) (fitted, error) {
	return kept.Do(ctx, kept.Key{task.key, task.g, model, options, src}, func(ctx context.Context) (fitted, error) {
		return inSession(ctx, model, src.For("dropout"), func(base *neural.Session) (fitted, error) {
			return task.fitIn(ctx, base, model, options, src)
		})
	})
}

func (task task) fitIn(
	ctx context.Context, base *neural.Session, model Model, options Options, src random.Source,
) (f fitted, err error) {
	if options, err = options.filled(); err != nil {
		return f, err
	}
	schema, whole, err := task.read(options.Scaling)
	if err != nil {
		return f, err
	}
	m, err := newModule(base, model, schema, task.inputs, task.outputs, options)
	if err != nil {
		return f, err
	}
	if schema == nil {
		m.scaler = fitScaler(options.Scaling, task.g.Features())
	}
	m.noteSkeleton(ctx, task.g)
	adam := neural.Adam{Rate: m.options.LearningRate, L2: *m.options.WeightDecay, OnHost: true}
	optimizer := base.NewOptimizer(m.parameters, m.draw(src.For("weights")), adam)
	record := &Training{History: result.History{Name: Title(model)}, Backend: base.Device.Name()}
	t := trainer{newSession(base, m), optimizer, record, new([]any)}
	next, err := task.start(t, whole)
	if err != nil {
		return f, err
	}
	err = t.train(ctx, next)
	return fitted{m, *record}, err
}

// read returns the view of all of the task's graph, and its fitted schema if the task is typed.
func (task task) read(scaling Scaling) (s *schema, whole view, err error) {
	if !task.typed {
		whole, err = wholeView(task.g)
		return nil, whole, err
	}
	if s, err = schemaOf(task.g); err != nil {
		return nil, whole, err
	}
	whole, err = typedView(s, task.g, scaling)
	return s, whole, err
}

// showForAllSteps turns the session to the view that full-batch training keeps.
func (t trainer) showForAllSteps(whole view) error {
	t.form = t.formForManySteps(whole.g.Features())
	return t.show(whole)
}

// A criterion returns the loss of a pass, and its score or scores.
type criterion func(*Net) (loss, score Tensor)

// fullBatchStep validates the weights and then steps them. One program does both, so the two passes share all
// that comes before the first dropout. It returns the two losses, the validation's scores and the old weights.
func (t trainer) fullBatchStep(purpose string, train, validate criterion) (e result.Epoch, scores, weights []float32) {
	weights = t.adam.Values()
	numbers := t.adam.StepAndReport(purpose, func(program *neural.Net) []Tensor {
		loss, _ := train(t.net(program, true))
		validationLoss, score := validate(t.net(program, false))
		return []Tensor{loss, validationLoss, score}
	})
	return result.Epoch{TrainLoss: float64(numbers[0]), ValidationLoss: float64(numbers[1])}, numbers[2:], weights
}

// fullBatch returns the epoch of one step on the whole graph, whose validation has one score.
func (t trainer) fullBatch(purpose string, train, validate criterion) epochFunc {
	return func(context.Context) (result.Epoch, []float32, error) {
		e, scores, weights := t.fullBatchStep(purpose, train, validate)
		e.ValidationScore = float64(scores[0])
		return e, weights, nil
	}
}

// train runs epochs until early stopping ends them. It keeps the weights with the
// best validation score, and among those the least loss.
func (t trainer) train(ctx context.Context, next epochFunc) error {
	ctx, task := progress.Start(ctx, "Training "+t.model.Name(), t.options.Epochs)
	defer task.End()
	record := t.record
	best, improved := result.Epoch{ValidationScore: math.Inf(-1)}, 0
	pass := t.Resume("epochs", append(*t.state, record, &best, &improved, &t.weights, &t.sizes, &t.Preparing)...)
	for epoch := len(record.Epochs); epoch < t.options.Epochs && epoch-improved <= t.options.Patience; epoch++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		start := time.Now()
		e, weights, err := next(ctx)
		if err != nil {
			return err
		}
		if sum := e.TrainLoss + e.ValidationLoss; math.IsNaN(sum) || math.IsInf(sum, 0) {
			return fmt.Errorf("%s: the loss is %v at epoch %d; lower the learning rate or scale the features",
				t.model.Name(), sum, epoch)
		}
		spent := time.Since(start)
		if record.Batch == 0 {
			spent -= t.Preparing - record.Prepare
		}
		record.Epochs = append(record.Epochs, e)
		record.Times = append(record.Times, spent)
		record.Prepare, record.Compiled = t.Preparing, t.Compiled
		if e.ValidationScore > best.ValidationScore {
			improved = epoch
		}
		if improved == epoch || e.ValidationScore == best.ValidationScore && e.ValidationLoss < best.ValidationLoss {
			best, record.Best, t.weights = e, epoch, weights
		}
		task.Report(epoch+1, fmt.Sprintf("loss %.3f", e.TrainLoss))
		pass()
	}
	return nil
}
