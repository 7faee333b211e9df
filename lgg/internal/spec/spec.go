// Package spec reads and writes the parts of an experiment's TOML file that name things: its graphs and methods.
// The other keys are the tags of lgg.Experiment. The file is described in docs/experiments.md.
package spec

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"

	"github.com/BurntSushi/toml"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/internal/stricttoml"
	"github.com/lgg-go/lggbench/lgg/internal/versioned"
)

const version = 1

// Lists holds the keys whose values must be looked up or converted. A graph or a method is a name or a table.
type Lists struct {
	Version       int            `toml:"version"` // A spec without one is of version 1.
	GraphList     []any          `toml:"graphs"`
	SeedList      []int64        `toml:"seeds"`
	GeneratorList []any          `toml:"generators,omitempty"`
	ModelList     []any          `toml:"models,omitempty"`
	QueryList     []string       `toml:"queries,omitempty"`
	MechanismList []any          `toml:"mechanisms,omitempty"`
	TrainingTable map[string]any `toml:"training,omitempty"`
}

// Values are what [Lists] stand for, less the graphs.
type Values struct {
	Seeds      []uint64
	Generators []gen.Generator
	Models     []gnn.Model
	Queries    []dp.Query
	Mechanisms []dp.Mechanism
	Training   gnn.Options
}

// Read fills in a struct that embeds [Lists] from a file. It refuses a key that the struct has no field for.
func Read(path string, file any) error {
	text, err := readBounded(path)
	if err != nil {
		return err
	}
	var head struct{ Version int }
	_ = toml.Unmarshal(text, &head) // Decoding the whole reports what is wrong.
	if err := versioned.Check(path, cmp.Or(head.Version, 1), version); err != nil {
		return err
	}
	if err := stricttoml.Decode(text, file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Format returns the text of a struct that embeds [Lists].
func Format(file any) ([]byte, error) {
	var text bytes.Buffer
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	err := encoder.Encode(file)
	return text.Bytes(), err
}

// Resolve looks up every name and option. The paths of commands start from dir.
func (l Lists) Resolve(dir string) (v Values, err error) {
	if len(l.GraphList) == 0 {
		return v, errors.New(`it names no graph; write graphs = ["gostd"]`)
	}
	for _, seed := range l.SeedList {
		if seed < 0 {
			return v, fmt.Errorf("a seed cannot be negative, as %d is", seed)
		}
		v.Seeds = append(v.Seeds, uint64(seed))
	}
	generator := func(m methodSpec) (gen.Generator, error) { return m.generator(dir) }
	if v.Generators, err = readMethods(l.GeneratorList, generator); err != nil {
		return v, err
	}
	if v.Models, err = readMethods(l.ModelList, methodSpec.model); err != nil {
		return v, err
	}
	if v.Mechanisms, err = readMethods(l.MechanismList, methodSpec.mechanism); err != nil {
		return v, err
	}
	if v.Training, err = settings.With(v.Training, assignments(l.TrainingTable)); err != nil {
		return v, fmt.Errorf("training: %w", err)
	}
	for _, text := range l.QueryList {
		q, err := dp.ParseQuery(text)
		if err != nil {
			return v, err
		}
		v.Queries = append(v.Queries, q)
	}
	return v, nil
}

// Lists undoes [Lists.Resolve], and pins the graphs by their digests. It writes absolute paths as relocate gives them.
func (v Values) Lists(graphs []*graph.Graph, sources Sources, relocate func(path string) string) (Lists, error) {
	l := Lists{
		Version:       version,
		GeneratorList: writeMethods(v.Generators, relocate),
		ModelList:     writeMethods(v.Models, relocate),
		MechanismList: writeMethods(v.Mechanisms, relocate),
		TrainingTable: tableOf(settings.Assignments(v.Training)),
	}
	for _, seed := range v.Seeds {
		if seed > math.MaxInt64 {
			return l, fmt.Errorf("TOML cannot hold the seed %d", seed)
		}
		l.SeedList = append(l.SeedList, int64(seed))
	}
	for _, g := range graphs {
		l.GraphList = append(l.GraphList, sources.pin(g, relocate))
	}
	for _, q := range v.Queries {
		l.QueryList = append(l.QueryList, q.String())
	}
	return l, nil
}

// Within returns a path that starts from dir, unless it is absolute.
func Within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
