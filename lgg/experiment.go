//go:build !lgg_without_gomlx

package lgg

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/catalog"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/eval/attack"
	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/eval/leak"
	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/spec"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// An Experiment compares generators, private mechanisms or both. Only Graphs must be set. It says what
// is asked, and package bench does the work. [ReadSpec] reads one from a file, whose keys are its tags.
type Experiment struct {
	Graphs []*graph.Graph `toml:"-"`
	Seeds  []uint64       `toml:"-"` // By default [DefaultSeed] alone.

	// Generators may include a [bench.Command]. By default they are all of the catalogue
	// that need no ε and train no neural network, or none if there are Queries and no Aspects.
	Generators []gen.Generator `toml:"-"`
	Aspects    []result.Aspect `toml:"aspects,omitempty"` // By default all four.
	Sizes      []int           `toml:"sizes,omitempty"`   // In nodes; for most generators, by default the original's.
	Scales     []float64       `toml:"scales,omitempty"`  // More sizes, as multiples of each original's.

	// Fidelity is by default the statistics of LGGBench's Table 4. The full set adds the distances too.
	Fidelity stats.Options `toml:"fidelity,omitempty"`
	// Privacy is by default all the membership attacks but the one on properties.
	Privacy attack.Options `toml:"privacy,omitempty"`

	Models   []gnn.Model    `toml:"-"` // Whose transfer accuracy is the utility; by default the whole catalogue.
	Training gnn.Options    `toml:"-"` // Of those models.
	Measures []eval.Measure `toml:"-"` // Your own, beside those of the aspects.

	Links   bool `toml:"links,omitempty"`  // Whether utility includes link prediction, which fits each generator again.
	Repeats int  `toml:"repeats,omitzero"` // Scalability is that of the median run of so many; by default 1.
	Keep    bool `toml:"keep,omitempty"`   // Whether to store the first seed's synthetic graphs, and list them.
	Paper   bool `toml:"paper,omitempty"`  // Whether to use LGGBench's measures and seven models, and rank [AsInPaper].

	Queries    []dp.Query     `toml:"-"`
	Mechanisms []dp.Mechanism `toml:"-"` // Each is put the queries that it can answer; by default the whole catalogue.
	// Epsilons are for the queries, and for each private generator that has no ε of its own.
	Epsilons []float64 `toml:"epsilons,omitempty"`
	Runs     int       `toml:"runs,omitzero"` // At each ε, under each seed; by default 25.

	Store  string        `toml:"store,omitempty"` // The folder for results; by default store in lgg's own folder.
	Worker string        `toml:"-"`               // The lgg command that runs generators; by default lgg setup's.
	Shard  gen.Shard     `toml:"-"`               // The one part for [Bench] to compute; by default all.
	Limits bench.Limits  `toml:"limits,omitempty"`
	Slurm  bench.Slurm   `toml:"-"`                // For [Submit].
	Report figure.Report `toml:"report,omitempty"` // For [Publish].

	Force  bool     `toml:"-"` // Whether [Publish] may replace files that lgg did not write, or that were changed.
	Inputs []string `toml:"-"` // Files that it must leave as they are even so, beside those of the graphs.

	sources     spec.Sources // Where a spec found the graphs.
	attacksOnly bool         // Whether privacy leaves out the search for copies, which a report does itself.
}

// On returns the experiment with that graph and those generators.
func (e Experiment) On(g *graph.Graph, generators ...gen.Generator) Experiment {
	e.Graphs, e.Generators = []*graph.Graph{g}, generators
	return e
}

// withDefaults returns the experiment with its defaults written out.
func (e Experiment) withDefaults() Experiment {
	e.Seeds = orDefault(e.Seeds, []uint64{DefaultSeed})
	if len(e.Queries) == 0 || len(e.Aspects) > 0 || len(e.Generators) > 0 {
		e.Aspects = orDefault(e.Aspects, result.Aspects())
		e.Generators = orDefault(e.Generators, slices.DeleteFunc(Generators().Methods(), runsOnlyIfAsked))
	}
	e.Mechanisms = orDefault(e.Mechanisms, bench.Answering(e.Queries, Mechanisms().Methods()))
	if e.Paper {
		e.Fidelity.Set = stats.Paper
		e.Privacy.Paper = true
		e.Models = orDefault(e.Models, catalog.PaperModels())
	}
	if slices.Contains(e.Aspects, result.Utility) {
		e.Models = orDefault(e.Models, slices.DeleteFunc(Models().Methods(), gnn.ReadsTypes))
	}
	return e
}

func runsOnlyIfAsked(generator gen.Generator) bool {
	return bench.LacksEpsilon(generator) || catalog.IsNeural(generator)
}

func orDefault[T any](given, fallback []T) []T {
	if len(given) == 0 {
		return fallback
	}
	return given
}

// grid resolves an experiment that has its defaults, and checks its methods' options. It leaves out the backend.
func (e Experiment) grid() (grid bench.Grid, err error) {
	grid = bench.Grid{
		Graphs: e.Graphs, Seeds: e.Seeds, Sizes: e.Sizes, Scales: e.Scales,
		Repeats: e.Repeats, Keep: e.Keep, Limits: e.Limits, Controls: !e.Paper, Predicted: e.Paper,
	}
	if err := errors.Join(e.Fidelity.Check(), e.Training.Check(), result.CheckAspects(e.Aspects)); err != nil {
		return grid, err
	}
	generators, err := bench.AtEpsilons(e.Generators, e.Epsilons)
	if err != nil {
		return grid, err
	}
	if len(e.Queries) == 0 && slices.ContainsFunc(e.Generators, bench.LacksEpsilon) {
		e.Epsilons = nil // They are for the generators alone.
	}
	for _, generator := range generators {
		if err := checkGenerator(generator, e.Graphs); err != nil {
			return grid, err
		}
		_, external := generator.(bench.Command)
		storable := external || catalog.NamedGenerators().Has(generator)
		grid.Methods = append(grid.Methods, bench.Method{Generator: generator, Storable: storable})
	}
	e.addMeasures(&grid)
	grid.Questions, err = bench.Questions(e.Queries, e.Mechanisms, e.Epsilons, e.Runs)
	for i, q := range grid.Questions {
		grid.Questions[i].Storable = Mechanisms().Has(q.Mechanism)
	}
	return grid, err
}

// addMeasures turns the aspects into measures, and adds the user's own.
func (e Experiment) addMeasures(grid *bench.Grid) {
	add := func(kind bench.Measure, measures ...eval.Measure) {
		for _, kind.Measure = range measures {
			grid.Measures = append(grid.Measures, kind)
		}
	}
	stored, ofSkeleton := bench.Measure{Storable: true}, bench.Measure{Storable: true, Skeleton: true}
	typed := slices.DeleteFunc(slices.Clone(e.Graphs), func(g *graph.Graph) bool {
		return g == nil || !g.Typed() || e.Paper
	})
	for _, aspect := range e.Aspects {
		switch aspect {
		case result.Fidelity:
			add(ofSkeleton, fidelity.Measures(e.Fidelity)...)
			for _, g := range typed {
				add(onlyOn(g), fidelity.TypedMeasures(g, e.Fidelity)...)
			}
		case result.Utility:
			grid.Conceal = utility.ConcealLabels
			for _, model := range e.Models {
				kind := bench.Measure{Storable: Models().Has(model), Skeleton: !gnn.ReadsTypes(model)}
				add(kind, utility.Transfer{Model: model, Training: e.Training})
			}
			if e.Links {
				add(ofSkeleton, utility.Link{Training: e.Training})
			}
			for _, g := range typed {
				add(onlyOn(g), e.typedUtility(g)...)
			}
		case result.Privacy:
			grid.Conceal = utility.ConcealLabels
			add(ofSkeleton, attack.Measures(e.Privacy)...)
			if !e.Paper && !e.attacksOnly {
				add(stored, leak.Measure{})
			}
		case result.Scalability:
			grid.Costs = true
		}
	}
	add(bench.Measure{}, e.Measures...)
}

func onlyOn(g *graph.Graph) bench.Measure {
	return bench.Measure{Storable: true, Graphs: []*graph.Graph{g}}
}

// typedUtility returns a typed graph's own measures of utility. They leave out a classifier that the Models list.
func (e Experiment) typedUtility(g *graph.Graph) []eval.Measure {
	return slices.DeleteFunc(utility.TypedMeasures(g, e.Training), func(m eval.Measure) bool {
		return slices.ContainsFunc(e.Models, func(model gnn.Model) bool {
			return utility.Transfer{Model: model}.Name() == m.Name()
		})
	})
}

// checkGenerator returns why a private generator's options are unfit, or do not suit one of the graphs.
func checkGenerator(generator gen.Generator, graphs []*graph.Graph) error {
	if err := gen.CheckProtection(generator); err != nil {
		return err
	}
	selector, ok := generator.(interface { // It is a private.Selector, or PrivHRG.
		Select(*graph.Graph) (*graph.Graph, error)
	})
	if !ok || slices.Contains(graphs, nil) { // Package bench reports a missing graph.
		return nil
	}
	for _, g := range graphs {
		if _, err := selector.Select(g.WithPublic(true)); err != nil {
			return fmt.Errorf("%s on %s: %w", generator.Name(), g.Name(), err)
		}
	}
	return nil
}

// BibTeX returns the sources of all that the experiment uses: its methods, its named datasets, the papers and lgg.
func (e Experiment) BibTeX() string {
	e = e.withDefaults()
	names := []string{"lgg"}
	var own []string
	for _, g := range e.Graphs {
		names = append(names, cmp.Or(e.sources[g].From, g.Name()))
	}
	for _, generator := range e.Generators {
		c, external := generator.(bench.Command)
		entry := strings.TrimSpace(c.BibTeX) + "\n\n"
		if !external {
			names = append(names, "lggbench", generator.Name())
		} else if c.BibTeX != "" && !slices.Contains(own, entry) {
			own = append(own, entry)
		}
	}
	for _, model := range e.Models {
		names = append(names, model.Name())
	}
	for _, mechanism := range e.Mechanisms {
		names = append(names, "dpgraph", mechanism.Name())
	}
	text, _ := catalog.BibTeX(names...) // The user's own graphs and methods have no entry.
	return text + strings.Join(own, "")
}
