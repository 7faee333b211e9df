package lgg

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/lgg-go/lggbench"
	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/eval/attack"
	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/home"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// An Experiment compares generators. Only Graphs must be set.
type Experiment struct {
	Graphs     []*graph.Graph
	Generators []gen.Generator // By default the whole catalogue.
	Seeds      []uint64        // By default [DefaultSeed] alone.
	Aspects    []result.Aspect // By default all four.
	Nodes      int             // Of each stand-in; by default the original's.

	Fidelity stats.Options // By default Table 4's statistics; the full set adds the distances too.

	Models   []gnn.Model    // Whose transfer accuracy is the utility; by default the whole catalogue.
	Training gnn.Options    // Of those models.
	Measures []eval.Measure // Your own, beside those of the aspects.

	Store string // The folder for results; by default store in lgg's own folder.
}

// Bench measures the original and each generator's stand-in under each seed.
//
// Results of the catalogue's generators and models are stored, so a second call
// returns at once and an interrupted one goes on where it stopped. Your own run
// afresh each time. If utility or privacy is measured, generators see predicted
// labels in place of all but the training and validation ones.
//
// Peak memory is measured in a child process, which needs lgg setup to have
// installed this version of the command.
func Bench(ctx context.Context, e Experiment) (bench.Outcome, error) {
	dir, err := home.Find()
	if err != nil {
		return bench.Outcome{}, err
	}
	runner := bench.Runner{Store: bench.Store{Dir: cmp.Or(e.Store, dir.Store())}, Source: lggbench.Digest()}
	if _, err := os.Stat(dir.Command()); err == nil && dir.Installed("library") == lggbench.Digest() {
		runner.Worker = []string{dir.Command(), "worker"}
	}
	experiment, err := e.resolve(ctx)
	if err != nil {
		return bench.Outcome{}, err
	}
	return runner.Run(ctx, experiment)
}

// resolve fills in the defaults, and turns aspects into measures.
func (e Experiment) resolve(ctx context.Context) (x bench.Experiment, err error) {
	x = bench.Experiment{Graphs: e.Graphs, Seeds: orDefault(e.Seeds, []uint64{DefaultSeed}), Nodes: e.Nodes}
	for _, generator := range orDefault(e.Generators, methods(Generators())) {
		x.Methods = append(x.Methods, bench.Method{Generator: generator, Catalogued: catalogued(Generators(), generator)})
	}
	add := func(measure eval.Measure, ours bool) {
		x.Measures = append(x.Measures, bench.Measure{Measure: measure, Catalogued: ours})
	}
	aspects := orDefault(e.Aspects, result.Aspects())
	for _, aspect := range aspects {
		switch aspect {
		case result.Fidelity:
			for _, measure := range fidelity.Measures(e.Fidelity) {
				add(measure, true)
			}
		case result.Utility:
			for _, model := range orDefault(e.Models, methods(Models())) {
				add(utility.Transfer{Model: model, Training: e.Training}, catalogued(Models(), model))
			}
		case result.Privacy:
			add(attack.Attribute{}, true)
			add(attack.Edge{}, true)
		case result.Scalability:
			x.Costs = true
		default:
			return x, prose.Unknown("aspect", string(aspect), []string{"fidelity", "utility", "privacy", "scalability"})
		}
	}
	for _, measure := range e.Measures {
		add(measure, false)
	}
	if slices.Contains(aspects, result.Utility) || slices.Contains(aspects, result.Privacy) {
		x.Conceal = utility.ConcealLabels
		x.Backend, err = gnn.Backend(ctx)
	}
	return x, err
}

func orDefault[T any](given, fallback []T) []T {
	if len(given) == 0 {
		return fallback
	}
	return given
}
