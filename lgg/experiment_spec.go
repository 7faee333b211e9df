//go:build !lgg_without_gomlx

package lgg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/internal/spec"
)

// specFile is an [Experiment] as a TOML file.
type specFile struct {
	spec.Lists
	Experiment
	Cluster *bench.Slurm `toml:"slurm,omitempty"` // It is read, and never written.
}

// ReadSpec reads an experiment from a TOML file, as docs/experiments.md describes it. Paths in it
// start from its folder. It checks every method and option, and only then loads the graphs.
func ReadSpec(ctx context.Context, path string) (Experiment, error) {
	var file specFile
	if err := spec.Read(path, &file); err != nil {
		return Experiment{}, err
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return Experiment{}, err
	}
	e, err := file.experiment(ctx, dir)
	if err != nil {
		return Experiment{}, fmt.Errorf("%s: %w", path, err)
	}
	return e, nil
}

func (f specFile) experiment(ctx context.Context, dir string) (Experiment, error) {
	e := f.Experiment
	v, err := f.Resolve(dir)
	if err != nil {
		return e, err
	}
	if isEmptyList(f.SeedList) || len(v.Queries) == 0 && (isEmptyList(f.GeneratorList) || isEmptyList(e.Aspects)) {
		return e, errors.New("a list of seeds, generators or aspects is empty; leave it out for the default")
	}
	e.Seeds, e.Generators, e.Models = v.Seeds, v.Generators, v.Models
	e.Queries, e.Mechanisms, e.Training = v.Queries, v.Mechanisms, v.Training
	e.Slurm = *cmp.Or(f.Cluster, new(bench.Slurm))
	if e.Store != "" {
		e.Store = spec.Within(dir, e.Store)
	}
	grid, err := e.withDefaults().grid()
	if err != nil {
		return e, err
	}
	if err := e.Report.Check(grid.Labels()); err != nil {
		return e, err
	}
	unknown := e.Report.CheckPanels(e.conclude(grid.Blank()).Rows)
	if e.Graphs, e.sources, err = f.LoadGraphs(ctx, dir); err != nil || unknown == nil {
		return e, errors.Join(unknown, err)
	}
	if grid, err = e.withDefaults().grid(); err != nil { // A typed graph brings metrics of its own.
		return e, err
	}
	return e, e.Report.CheckPanels(e.conclude(grid.Blank()).Rows)
}

// isEmptyList tells a key that is given as [] from one that is left out.
func isEmptyList[T any](list []T) bool { return list != nil && len(list) == 0 }

// spec returns the experiment's TOML, with its defaults written out and its absolute paths as relocate gives them.
// It names the given store, and no cluster. With Go code of the user's own, the error is [bench.ErrOwnCode].
func (e Experiment) spec(store string, relocate func(path string) string) ([]byte, error) {
	e = e.withDefaults()
	grid, err := e.grid()
	if err != nil {
		return nil, err
	}
	if err := grid.CheckStorable(); err != nil {
		return nil, err
	}
	values := spec.Values{
		Seeds: e.Seeds, Generators: e.Generators, Models: e.Models,
		Queries: e.Queries, Mechanisms: e.Mechanisms, Training: e.Training,
	}
	lists, err := values.Lists(e.Graphs, e.sources, relocate)
	if err != nil {
		return nil, err
	}
	e.Store = store
	return spec.Format(specFile{Lists: lists, Experiment: e})
}
