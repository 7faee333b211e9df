package lgg

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/eval/attack"
	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/runner"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// An Experiment compares generators, private mechanisms or both. Only Graphs must be set.
// [ReadSpec] reads one from a file.
type Experiment struct {
	Graphs []*graph.Graph
	Seeds  []uint64 // By default [DefaultSeed] alone.

	// Generators may include a [bench.Command]. By default they are all of the catalogue
	// that need no ε and train no network, or none if there are Queries and no Aspects.
	Generators []gen.Generator
	Aspects    []result.Aspect // By default all four.
	Sizes      []int           // Of the stand-ins, in nodes; by default the original's, for most generators.
	Scales     []float64       // More sizes, as multiples of each original's.

	Fidelity stats.Options  // By default Table 4's statistics; the full set adds the distances too.
	Privacy  attack.Options // By default all membership attacks but the one on properties.
	Models   []gnn.Model    // Whose transfer accuracy is the utility; by default the whole catalogue.
	Training gnn.Options    // Of those models.
	Links    bool           // Whether utility includes link prediction, for which each generator is fitted again.
	Measures []eval.Measure // Your own, beside those of the aspects.
	Repeats  int            // Scalability is that of the median run of so many; by default 1.
	Limits   bench.Limits
	Keep     bool // Whether the store keeps the first seed's stand-ins, which the outcome then lists.
	Paper    bool // Whether to take LGGBench's statistics, attacks and seven models, and rank [AsInPaper].

	Queries    []dp.Query
	Mechanisms []dp.Mechanism // Each is put the queries that it can answer; by default the whole catalogue.
	Epsilons   []float64
	Runs       int // At each ε, under each seed; by default 25.

	Store  string        // The folder for results; by default store in lgg's own folder.
	Worker string        // The lgg command of this version, which runs generators; by default the one that lgg setup installed.
	Shard  gen.Shard     // The one part for [Bench] to compute; by default all.
	Slurm  bench.Slurm   // For [Submit].
	Report figure.Report // For [Publish].

	sources map[*graph.Graph]graphSpec // Where a spec found its graphs.
}

// On returns the experiment with that graph and those generators.
func (e Experiment) On(g *graph.Graph, generators ...gen.Generator) Experiment {
	e.Graphs, e.Generators = []*graph.Graph{g}, generators
	return e
}

// filled returns the experiment with its defaults written out.
func (e Experiment) filled() Experiment {
	e.Seeds = orDefault(e.Seeds, []uint64{DefaultSeed})
	if len(e.Queries) == 0 || len(e.Aspects) > 0 || len(e.Generators) > 0 {
		e.Aspects = orDefault(e.Aspects, result.Aspects())
		e.Generators = orDefault(e.Generators, slices.DeleteFunc(methods(Generators()), func(g gen.Generator) bool { return needsEpsilon(g) || learned(g) }))
	}
	if len(e.Queries) > 0 {
		e.Mechanisms = orDefault(e.Mechanisms, slices.DeleteFunc(methods(Mechanisms()), func(m dp.Mechanism) bool {
			return !slices.ContainsFunc(e.Queries, func(q dp.Query) bool { return answers(m, q) == nil })
		}))
	}
	if e.Paper {
		e.Fidelity.Set, e.Privacy.Paper, e.Models = stats.Paper, true, orDefault(e.Models, table5Models())
	}
	if slices.Contains(e.Aspects, result.Utility) {
		e.Models = orDefault(e.Models, methods(Models()))
	}
	return e
}

// resolve turns a filled experiment's aspects into measures. It leaves out the backend.
func (e Experiment) resolve() (x runner.Experiment, err error) {
	x = runner.Experiment{Graphs: e.Graphs, Seeds: e.Seeds, Sizes: e.Sizes, Scales: e.Scales, Repeats: e.Repeats, Keep: e.Keep, Limits: runner.Limits(e.Limits)}
	if err := cmp.Or(e.Fidelity.Check(), e.Training.Check()); err != nil {
		return x, err
	}
	for _, generator := range e.Generators {
		if err := cmp.Or(checkProtection(generator), checkInputs(generator, e.Graphs)); err != nil {
			return x, err
		}
		x.Methods = append(x.Methods, runner.Method{Generator: generator, Catalogued: describable(generator)})
	}
	add := func(ours bool, measures ...eval.Measure) {
		for _, measure := range measures {
			x.Measures = append(x.Measures, runner.Measure{Measure: measure, Catalogued: ours})
		}
	}
	for _, aspect := range e.Aspects {
		switch aspect {
		case result.Fidelity:
			add(true, fidelity.Measures(e.Fidelity)...)
		case result.Utility:
			for _, model := range e.Models {
				add(catalogued(Models(), model), utility.Transfer{Model: model, Training: e.Training})
			}
			if x.Conceal = utility.ConcealLabels; e.Links {
				add(true, utility.Link{Training: e.Training})
			}
		case result.Privacy:
			x.Conceal = utility.ConcealLabels
			add(true, attack.Measures(e.Privacy)...)
		case result.Scalability:
			x.Costs = true
		default:
			return x, checkAspect(aspect)
		}
	}
	add(false, e.Measures...)
	x.Questions, err = e.questions()
	return x, err
}

func checkAspect(aspect result.Aspect) error {
	if slices.Contains(result.Aspects(), aspect) {
		return nil
	}
	return prose.Unknown("aspect", string(aspect), []string{"fidelity", "utility", "privacy", "scalability"})
}

// questions pairs each query with each mechanism that can answer it. Neither may be left over.
func (e Experiment) questions() (questions []runner.Question, err error) {
	if len(e.Queries) == 0 && (len(e.Mechanisms) > 0 || len(e.Epsilons) > 0) {
		return nil, errors.New("mechanisms and epsilons need queries; a generator takes its ε as an option")
	}
	refusals := make([]error, len(e.Mechanisms))
	for _, q := range e.Queries {
		before := len(questions)
		for i, m := range e.Mechanisms {
			if refusals[i] = answers(m, q); refusals[i] == nil {
				questions = append(questions, runner.Question{Query: q, Mechanism: m, Epsilons: e.Epsilons, Runs: e.Runs, Catalogued: catalogued(Mechanisms(), m)})
			}
		}
		if len(questions) == before {
			return nil, fmt.Errorf("no mechanism answers %v: %w", q, cmp.Or(q.Check(), cmp.Or(refusals...)))
		}
	}
	for i, m := range e.Mechanisms {
		if !slices.ContainsFunc(e.Queries, func(q dp.Query) bool { return answers(m, q) == nil }) {
			return nil, refusals[i]
		}
	}
	return questions, nil
}

// answers returns why a mechanism cannot answer a query, if it cannot.
func answers(m dp.Mechanism, q dp.Query) error {
	_, err := dp.Request{Query: q, Mechanism: m, Epsilon: 1}.Guarantee()
	return err
}

// checkProtection returns what is wrong with the options of a [gen.Protector], and nil for any other generator.
func checkProtection(generator gen.Generator) error {
	if protector, ok := generator.(gen.Protector); ok {
		if _, err := protector.Protection(); err != nil {
			return fmt.Errorf("%s: %w", generator.Name(), err)
		}
	}
	return nil
}

// checkInputs returns why a private generator's options do not fit one of the graphs, such as a column that it lacks.
func checkInputs(generator gen.Generator, graphs []*graph.Graph) error {
	selector, ok := generator.(private.Selector)
	if !ok || slices.Contains(graphs, nil) { // The runner reports a missing graph.
		return nil
	}
	for _, g := range graphs {
		if _, err := selector.Select(g.WithPublic(true)); err != nil {
			return fmt.Errorf("%s on %s: %w", generator.Name(), g.Name(), err)
		}
	}
	return nil
}

func needsEpsilon(generator gen.Generator) bool {
	_, ok := generator.(private.Mechanism)
	return ok
}

// describable reports whether a spec can name the generator.
func describable(generator gen.Generator) bool {
	_, external := generator.(bench.Command)
	return external || catalogued(namedGenerators(), generator)
}

func orDefault[T any](given, fallback []T) []T {
	if len(given) == 0 {
		return fallback
	}
	return given
}
