package lgg

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/eval/attack"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/runner"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A spec is an [Experiment] as a TOML file. Graphs and methods are names or tables.
type spec struct {
	Version    int             `toml:"version"` // A spec without one is of version 1.
	Graphs     []any           `toml:"graphs"`
	Seeds      []int64         `toml:"seeds"`
	Generators []any           `toml:"generators,omitempty"`
	Aspects    []result.Aspect `toml:"aspects,omitempty"`
	Sizes      []int           `toml:"sizes,omitempty"`
	Scales     []float64       `toml:"scales,omitempty"`
	Models     []any           `toml:"models,omitempty"`
	Links      bool            `toml:"links,omitempty"`
	Repeats    int             `toml:"repeats,omitzero"`
	Keep       bool            `toml:"keep,omitempty"`
	Paper      bool            `toml:"paper,omitempty"`
	Queries    []string        `toml:"queries,omitempty"`
	Mechanisms []any           `toml:"mechanisms,omitempty"`
	Epsilons   []float64       `toml:"epsilons,omitempty"`
	Runs       int             `toml:"runs,omitzero"`
	Store      string          `toml:"store,omitempty"`

	Fidelity struct {
		Set     stats.Set `toml:"set,omitempty"`
		Exact   bool      `toml:"exact,omitempty"`
		Sources int       `toml:"sources,omitzero"`
	} `toml:"fidelity,omitempty"`
	Privacy struct {
		Paper    bool `toml:"paper,omitempty"`
		Quick    bool `toml:"quick,omitempty"`
		Property bool `toml:"property,omitempty"`
	} `toml:"privacy,omitempty"`
	Training map[string]any `toml:"training,omitempty"`
	Limits   bench.Limits   `toml:"limits,omitempty"`
	Slurm    *bench.Slurm   `toml:"slurm,omitempty"`
	Report   figure.Report  `toml:"report,omitempty"`
}

// ReadSpec reads an experiment from a TOML file, as docs/experiments.md describes it. Paths in it
// start from its folder. It checks every name and option, and only then loads the graphs.
func ReadSpec(ctx context.Context, path string) (Experiment, error) {
	s, err := readSpec(path)
	if err != nil {
		return Experiment{}, err
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return Experiment{}, err
	}
	e, err := s.experiment(dir)
	if err == nil {
		e.Graphs, e.sources, err = loadGraphs(ctx, s.Graphs, dir)
	}
	if err != nil {
		return Experiment{}, fmt.Errorf("%s: %w", path, err)
	}
	return e, nil
}

func readSpec(path string) (s spec, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return s, err
	}
	if err := decodeStrictly(text, &s); s.Version > specVersion {
		return s, fmt.Errorf("%s has version %d of its format, and this lgg reads version %d", path, s.Version, specVersion)
	} else if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// experiment returns all of the experiment but its graphs.
func (s spec) experiment(dir string) (e Experiment, err error) {
	switch {
	case len(s.Graphs) == 0:
		return e, errors.New(`it names no graph; write graphs = ["gostd"]`)
	case s.Seeds != nil && len(s.Seeds) == 0, len(s.Queries) == 0 && (s.Generators != nil && len(s.Generators) == 0 || s.Aspects != nil && len(s.Aspects) == 0):
		return e, errors.New("a list of seeds, generators or aspects is empty; leave it out for the default")
	}
	e = Experiment{
		Aspects: s.Aspects, Sizes: s.Sizes, Scales: s.Scales, Links: s.Links, Repeats: s.Repeats, Keep: s.Keep, Paper: s.Paper,
		Fidelity: stats.Options{Set: s.Fidelity.Set, Exact: s.Fidelity.Exact, Sources: s.Fidelity.Sources}, Privacy: attack.Options(s.Privacy),
		Epsilons: s.Epsilons, Runs: s.Runs, Limits: s.Limits, Slurm: *cmp.Or(s.Slurm, new(bench.Slurm)), Report: s.Report,
	}
	for _, seed := range s.Seeds {
		if seed < 0 {
			return e, fmt.Errorf("a seed cannot be negative, as %d is", seed)
		}
		e.Seeds = append(e.Seeds, uint64(seed))
	}
	if s.Store != "" {
		e.Store = within(dir, s.Store)
	}
	problems := make([]error, 4)
	e.Generators, problems[0] = readMethods(s.Generators, func(m methodSpec) (gen.Generator, error) { return m.generator(dir) })
	e.Models, problems[1] = readMethods(s.Models, func(m methodSpec) (gnn.Model, error) { return Model(m.name, m.options...) })
	e.Mechanisms, problems[2] = readMethods(s.Mechanisms, func(m methodSpec) (dp.Mechanism, error) { return Mechanism(m.name, m.options...) })
	if e.Training, err = settings.With(e.Training, assignments(s.Training)); err != nil {
		problems[3] = fmt.Errorf("training: %w", err)
	}
	for _, text := range s.Queries {
		q, err := dp.ParseQuery(text)
		e.Queries, problems = append(e.Queries, q), append(problems, err)
	}
	if err := cmp.Or(problems...); err != nil {
		return e, err
	}
	x, err := e.filled().resolve()
	return e, cmp.Or(err, e.Report.Check(labelsOf(x)))
}

// labelsOf lists the methods as results will name them.
func labelsOf(x runner.Experiment) (labels []string) {
	for _, m := range x.Methods {
		labels = append(labels, m.Label())
	}
	for _, q := range x.Questions {
		labels = append(labels, dp.Label(q.Mechanism))
	}
	return labels
}

// spec describes the experiment, with its defaults written out and its absolute paths as relocate gives them.
func (e Experiment) spec(relocate func(path string) string) (s spec, err error) {
	e = e.filled()
	x, err := e.resolve()
	if err != nil {
		return s, err
	}
	if slices.ContainsFunc(x.Methods, func(m runner.Method) bool { return !m.Catalogued }) ||
		slices.ContainsFunc(x.Measures, func(m runner.Measure) bool { return !m.Catalogued }) ||
		slices.ContainsFunc(x.Questions, func(q runner.Question) bool { return !q.Catalogued }) {
		return s, errOwnCode
	}
	s = spec{
		Version: specVersion, Aspects: e.Aspects, Sizes: e.Sizes, Scales: e.Scales, Links: e.Links, Repeats: e.Repeats, Keep: e.Keep, Paper: e.Paper,
		Epsilons: e.Epsilons, Runs: e.Runs, Limits: e.Limits, Report: e.Report, Training: tableOf(settings.Assignments(e.Training)),
		Generators: writeMethods(e.Generators, relocate), Models: writeMethods(e.Models, relocate), Mechanisms: writeMethods(e.Mechanisms, relocate),
	}
	s.Fidelity.Set, s.Fidelity.Exact, s.Fidelity.Sources = e.Fidelity.Set, e.Fidelity.Exact, e.Fidelity.Sources
	s.Privacy.Paper, s.Privacy.Quick, s.Privacy.Property = e.Privacy.Paper, e.Privacy.Quick, e.Privacy.Property
	for _, seed := range e.Seeds {
		if seed > math.MaxInt64 {
			return s, fmt.Errorf("TOML cannot hold the seed %d", seed)
		}
		s.Seeds = append(s.Seeds, int64(seed))
	}
	for _, g := range e.Graphs {
		s.Graphs = append(s.Graphs, e.sourceOf(g, relocate))
	}
	for _, q := range e.Queries {
		s.Queries = append(s.Queries, q.String())
	}
	return s, nil
}

var errOwnCode = errors.New("a spec cannot hold Go code of your own; a bench.Command can run it")

// sourceOf says where a graph was loaded from. Of one that no spec loaded, it knows only the name.
func (e Experiment) sourceOf(g *graph.Graph, relocate func(string) string) graphSpec {
	source := e.sources[g]
	source.Name, source.Digest = g.Name(), g.Digest()
	for _, path := range []*string{&source.From, &source.NodeTable} {
		if filepath.IsAbs(*path) {
			*path = relocate(*path)
		}
	}
	return source
}

const specFile, specVersion, specHeading = "spec.toml", 1, "# Written by lgg.\n"

func (s spec) write(path string) error {
	text := bytes.NewBufferString(specHeading)
	encoder := toml.NewEncoder(text)
	encoder.Indent = ""
	if err := encoder.Encode(s); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return sys.WriteBytes(path, 0o666, text.Bytes())
}

// within returns a path that starts from dir, unless it is absolute.
func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
