package catalog

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
)

// A family is what LGGBench's Table 2 says of a generator.
type family struct {
	name             string
	features, labels string // Where those come from.
	manyIn, manyOut  bool   // Whether it learns from many graphs, and whether it makes many.
	neural           bool   // Whether it trains a neural network.
}

const traditional, addedFeatures, addedLabels = "Probabilistic, traditional", "added: class Gaussians",
	"added: by degree rank"

var (
	classical   = family{name: traditional, features: addedFeatures, labels: addedLabels}
	blocks      = family{name: traditional, features: addedFeatures, labels: "its blocks"}
	tiled       = family{name: traditional, features: "its own copula", labels: "its tiles'"}
	edgePrivate = privacy(addedFeatures, "added: copied")
	transformer = family{
		name: "Probabilistic, transformer", features: "its tokens' means", labels: "its roots'",
		manyOut: true, neural: true,
	}
	diffusion = family{
		name: "Probabilistic, diffusion", features: "denoised", labels: "at their frequencies", neural: true,
	}
	condensation = family{
		name: "Utility-oriented", features: "learnt", labels: "in the training nodes' proportions", neural: true,
	}
)

func privacy(features, labels string) family {
	return family{name: "Privacy-oriented", features: features, labels: labels}
}

// patched is the family of a model of small graphs, from which a large one is joined together.
func patched(kind string) family {
	return family{
		name: "Probabilistic, " + kind, features: addedFeatures, labels: addedLabels,
		manyIn: true, manyOut: true, neural: true,
	}
}

func (f family) entry(generator gen.Generator, title, source, summary string) Entry[gen.Generator] {
	return Entry[gen.Generator]{generator, title, source, summary, f}
}

// IsNeural reports whether the listed generator of that name trains a neural network.
func IsNeural(generator gen.Generator) bool {
	return slices.ContainsFunc(Generators(), func(e Entry[gen.Generator]) bool {
		return e.family.neural && e.Method.Name() == generator.Name()
	})
}

// GeneratorTable compares the generators as LGGBench's Table 2 does.
func GeneratorTable() figure.Table {
	t := figure.Table{
		Caption: "The generators",
		Header:  []string{"Method", "Name", "Family", "One graph in", "One graph out", "Features", "Labels", "Streams"},
		Notes: []string{"All make structure. What is added comes from steps that the methods share, " +
			"and is no part of the published model."},
	}
	marks := map[bool]string{true: "yes", false: "no"}
	for _, e := range Generators() {
		name, f := e.Method.Name(), e.family
		_, streams := parametricModels()[name].(gen.Streamer)
		streams = streams || name == private.NodeEdgeDP{}.Name()
		var row []figure.Cell
		for _, text := range []string{
			e.Title, name, f.name, marks[!f.manyIn], marks[!f.manyOut], f.features, f.labels, marks[streams],
		} {
			row = append(row, figure.Cell{Text: text})
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
