//go:build !lgg_without_gomlx

package lgg

import (
	"context"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/catalog"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gnn"
)

// Generators lists the catalogue's generators, with their default options.
func Generators() catalog.List[gen.Generator] { return catalog.Generators() }

// Models lists the catalogue's GNNs.
func Models() catalog.List[gnn.Model] { return catalog.Models() }

// Mechanisms lists the catalogue's private mechanisms.
func Mechanisms() catalog.List[dp.Mechanism] { return catalog.Mechanisms() }

// Generator returns the generator of that name, with options such as "rewire=0.1". See [catalog.Generator].
func Generator(name string, options ...string) (gen.Generator, error) {
	return catalog.Generator(name, options...)
}

// Vary returns the generator of that name at each of some values of one option.
func Vary(name, option string, values ...float64) (generators []gen.Generator, err error) {
	for _, value := range values {
		generator, err := Generator(name, option+"="+strconv.FormatFloat(value, 'f', -1, 64))
		if err != nil {
			return nil, err
		}
		generators = append(generators, generator)
	}
	return generators, nil
}

// PaperGenerators returns the generators that LGGBench evaluates. See [catalog.PaperGenerators] for the presets.
func PaperGenerators(preset string) ([]gen.Generator, error) { return catalog.PaperGenerators(preset) }

// GeneratorTable compares the generators as LGGBench's Table 2 does.
func GeneratorTable() figure.Table { return catalog.GeneratorTable() }

// LoadModel reads a generator's model that was saved: see [gen.Saver].
func LoadModel(ctx context.Context, path string) (gen.Model, error) {
	return catalog.LoadModel(ctx, path)
}
