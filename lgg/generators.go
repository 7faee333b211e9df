package lgg

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/cgt"
	"github.com/lgg-go/lggbench/lgg/gen/condense"
	"github.com/lgg-go/lggbench/lgg/gen/deepgmg"
	"github.com/lgg-go/lggbench/lgg/gen/graphmaker"
	"github.com/lgg-go/lggbench/lgg/gen/graphrnn"
	"github.com/lgg-go/lggbench/lgg/gen/graphvae"
	"github.com/lgg-go/lggbench/lgg/gen/ile"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/internal/titles"
)

// A generatorEntry is all that the catalogue knows of a generator.
type generatorEntry struct {
	method         gen.Generator
	title, summary string
	family         family
	byHand         gen.Model // With default parameters, or nil if it can only be fitted.
}

// A family is what LGGBench's Table 2 says of a generator.
type family struct {
	name             string
	oneIn, oneOut    bool   // Whether it learns from a single graph, and makes a single graph.
	features, labels string // Where those come from.
	learned          bool   // Whether it trains a network.
}

// generatorEntries is the catalogue. A new generator goes at the end, since its
// place decides its colour in figures.
func generatorEntries() []generatorEntry {
	classical := family{"Probabilistic, traditional", true, true, "added: class Gaussians", "added: by degree rank", false}
	blocks := classical
	blocks.labels = "its blocks"
	tiled := classical
	tiled.features, tiled.labels = "its own copula", "its tiles'"
	guarded := func(features, labels string) family {
		return family{"Privacy-oriented", true, true, features, labels, false}
	}
	diffusion := family{"Probabilistic, diffusion", true, true, "denoised", "at their frequencies", true}
	condensed := family{"Utility-oriented", true, true, "learnt", "in the training nodes' proportions", true}
	patched := func(name string) family {
		return family{name, false, false, classical.features, classical.labels, true}
	}
	graph500 := gen.QuadrantModel{A: 0.57, B: 0.19, EdgesPerNode: 16}
	core, sides := gen.Initiator{A: 0.1, B: 0.3, D: 0.9}, gen.Initiator{A: 0.5, B: 0.05, D: 0.5}
	degrees := []int{2, 2, 2, 3, 3, 4, 6, 18}
	return []generatorEntry{
		{gen.SBM{}, "SBM", "stochastic block model on the classes; keeps homophily", blocks,
			gen.BlockModel{Sizes: []int{500, 500}, Density: [][]float64{{0.018, 0.002}, {0.002, 0.018}}}},
		{gen.RMAT{}, "R-MAT", "recursive matrix; keeps skewed degrees", classical, graph500},
		{gen.SmallWorld{}, "Small world", "rewired ring of Watts and Strogatz; keeps clustering", classical,
			gen.RingModel{Degree: 10, Rewire: 0.1}},
		{gen.BarabasiAlbert{}, "Barabási-Albert", "preferential attachment; makes hubs", classical,
			gen.AttachmentModel{Links: 5}},
		{gen.Kronecker{}, "Kronecker", "powers of a 2 by 2 matrix, fitted by KronFit; keeps skewed degrees and a core", classical,
			gen.KroneckerModel{Initiator: gen.Initiator{A: 0.9, B: 0.6, D: 0.2}}},
		{gen.MAG{}, "MAG", "products over hidden bits, fitted by MagFit; makes a core and communities", classical,
			gen.BitModel{Bits: []gen.Bit{{Mu: 0.2, Initiator: core}, {Mu: 0.2, Initiator: core}, {Mu: 0.5, Initiator: sides}}, Nodes: 1000}},
		{gen.TrillionG{}, "TrillionG", "R-MAT a node at a time; streams to a file in flat memory", classical,
			gen.VectorModel{QuadrantModel: graph500, Noise: 0.1}},
		{gen.DCSBM{}, "DC-SBM", "degree-corrected block model; keeps homophily and every degree", blocks,
			gen.StubModel{Degrees: [][]int{degrees, degrees}, Edges: [][]int{{18, 4}, {4, 18}}}},
		{gen.BTER{}, "BTER", "dense groups of like degree; keeps degrees and clustering", classical,
			gen.GroupModel{Degrees: []int{1, 4, 16, 64}, Counts: []int{30, 50, 18, 2}, Clustering: []float64{0, 0.5, 0.2, 0.05}}},
		{private.KAnonymity{}, "K-Anonymity", "groups of k alike nodes share their features; not differentially private", guarded("its groups' means", "its groups'"), nil},
		{private.NodeEdgeDP{}, "NodeEdgeDP", "flips every pair, and adds noise to features and labels; edge DP, not node DP", guarded("with noise", "with noise"), nil},
		{private.PrivGraph{}, "PrivGraph", "rebuilds private communities from noisy counts; edge DP", guarded(classical.features, "added: copied"), nil},
		{private.TopM{}, "Top-m Filter", "flips every pair, keeping about as many edges; edge DP", guarded(classical.features, "added: copied"), nil},
		{private.DPBlock{}, "DP block model", "noisy block model and Gaussians; node DP for edges, features and labels", guarded("noisy class Gaussians", "its blocks"), nil},
		{mosaic.Mosaic{}, "Mosaic", "rebuilds tiles of k or more nodes from their totals; keeps triangles, communities and features; no formal guarantee", tiled,
			mosaic.Sketch{Tiles: 8, Degree: 10, Deviation: 6, Within: 0.8, Clustering: 0.3}},
		{mosaic.Private{}, "Mosaic-DP", "Mosaic from noisy totals; edge DP", guarded(tiled.features, tiled.labels), nil},
		{cgt.CGT{}, "CGT", "transformer over the trees that a GNN unrolls; makes a forest to train on", family{"Probabilistic, transformer", true, false, "its tokens' means", "its roots'", true}, nil},
		{graphmaker.GraphMaker{}, "GraphMaker", "discrete diffusion of features and edges; scores every pair", diffusion, nil},
		{graphmaker.Sparse{}, "GraphMaker-sparse", "GraphMaker that scores only proposed pairs; for large graphs", diffusion, nil},
		{condense.GCond{}, "GCond", "a few nodes that give a classifier the same gradients; starts from real rows", condensed, nil},
		{condense.SimGC{}, "SimGC", "a few nodes that satisfy a teacher and keep the classes' statistics", condensed, nil},
		{condense.SparseGCond{}, "GCond-sparse", "GCond over a few candidate pairs for each node; for large stand-ins", condensed, nil},
		{condense.SparseSimGC{}, "SimGC-sparse", "SimGC over a few candidate pairs for each node; for large stand-ins", condensed, nil},
		{graphrnn.Patches{}, "GraphRNN+patches", "recurrent networks write small patches link by link; stub matching joins them", patched("Probabilistic, RNN"), nil},
		{deepgmg.Patches{}, "DeepGMG+patches", "message passing decides each node and edge of small patches; stub matching joins them", patched("Probabilistic, RNN"), nil},
		{graphvae.Patches{}, "GraphVAE+patches", "decodes each patch in one shot from a latent vector; stub matching joins the patches", patched("Probabilistic, autoencoder"), nil},
		{ile.Patches{}, "ILE+patches", "grows each patch from one node by diffusion; stub matching joins the patches", patched("Probabilistic, diffusion"), nil},
	}
}

func init() {
	for _, entry := range namedGenerators() {
		titles.Register(entry.Method.Name(), entry.Title)
	}
}

// Generators returns the catalogue of generators.
func Generators() (entries []Entry[gen.Generator]) {
	for _, e := range generatorEntries() {
		entries = append(entries, Entry[gen.Generator]{e.method, e.title, e.summary})
	}
	return entries
}

// Generator returns the catalogue's generator of that name, with options such as "rewire=0.1".
// Given epsilon, "mosaic" means "mosaic-dp". The suffix "+patches" may be left out.
func Generator(name string, options ...string) (gen.Generator, error) {
	generator, err := find("generator", namedGenerators(), name+patch.Suffix)
	if err != nil {
		generator, err = find("generator", namedGenerators(), name)
	}
	if err != nil {
		return nil, err
	}
	if _, plain := generator.(mosaic.Mosaic); plain && slices.ContainsFunc(options, setsEpsilon) {
		generator = mosaic.Private{}
	}
	if generator, err = settings.With(generator, options); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return generator, nil
}

func setsEpsilon(option string) bool {
	name, _, _ := strings.Cut(option, "=")
	return strings.TrimSpace(name) == "epsilon"
}

// Vary returns the catalogue's generator of that name at each of some values of one option.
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

// ByHand returns the model of the generator of that name, fitted to no graph, with
// parameters such as "links=3". Those left out have defaults.
func ByHand(name string, parameters ...string) (gen.Model, error) {
	if _, err := Generator(name); err != nil {
		return nil, err
	}
	for _, e := range generatorEntries() {
		if e.method.Name() == name && e.byHand != nil {
			model, err := settings.With(e.byHand, parameters)
			if err != nil {
				return nil, fmt.Errorf("%s without a graph: %w", name, err)
			}
			return model, nil
		}
	}
	return nil, fmt.Errorf("%s must be fitted to a graph", name)
}

// GeneratorTable compares the catalogue's generators as LGGBench's Table 2 does.
func GeneratorTable() figure.Table {
	t := figure.Table{
		Caption: "The generators",
		Header:  []string{"Method", "Name", "Family", "One graph in", "One graph out", "Features", "Labels", "Streams"},
		Notes:   []string{"All make structure. What is added comes from steps that the methods share, and is no part of the published model."},
	}
	marks := map[bool]string{true: "yes", false: "no"}
	for _, e := range generatorEntries() {
		_, streams := e.byHand.(gen.Streamer)
		streams = streams || e.method.Name() == private.NodeEdgeDP{}.Name()
		var row []figure.Cell
		for _, text := range []string{e.title, e.method.Name(), e.family.name, marks[e.family.oneIn], marks[e.family.oneOut], e.family.features, e.family.labels, marks[streams]} {
			row = append(row, figure.Cell{Text: text})
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
