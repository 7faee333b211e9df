package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/cgt"
	"github.com/lgg-go/lggbench/lgg/gen/condense"
	"github.com/lgg-go/lggbench/lgg/gen/deepgmg"
	"github.com/lgg-go/lggbench/lgg/gen/distort"
	"github.com/lgg-go/lggbench/lgg/gen/graphmaker"
	"github.com/lgg-go/lggbench/lgg/gen/graphrnn"
	"github.com/lgg-go/lggbench/lgg/gen/graphvae"
	"github.com/lgg-go/lggbench/lgg/gen/ile"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/internal/modelfile"
)

// Generators lists the generators. A new one goes at the end, since its place decides its colour in figures.
func Generators() List[gen.Generator] {
	return List[gen.Generator]{
		blocks.entry(gen.SBM{}, "SBM", "holland1983",
			"stochastic block model on the classes; keeps homophily"),
		classical.entry(gen.RMAT{}, "R-MAT", "chakrabarti2004",
			"recursive matrix; keeps skewed degrees"),
		classical.entry(gen.SmallWorld{}, "Small world", "watts1998",
			"rewired ring of Watts and Strogatz; keeps clustering"),
		classical.entry(gen.BarabasiAlbert{}, "Barabási-Albert", "barabasi1999",
			"preferential attachment; makes hubs"),
		classical.entry(gen.Kronecker{}, "Kronecker", "leskovec2010",
			"powers of a 2 by 2 matrix, fitted by KronFit; keeps skewed degrees and a core"),
		classical.entry(gen.MAG{}, "MAG", "kim2012",
			"products over latent binary attributes, fitted by MagFit; makes a core and communities"),
		classical.entry(gen.TrillionG{}, "TrillionG", "park2017",
			"R-MAT a node at a time; streams to a file in flat memory"),
		blocks.entry(gen.DCSBM{}, "DC-SBM", "karrer2011",
			"degree-corrected block model; keeps homophily and every degree"),
		classical.entry(gen.BTER{}, "BTER", "seshadhri2012",
			"dense groups of like degree; keeps degrees and clustering"),
		privacy("its groups' means", "its groups'").entry(private.KAnonymity{}, "K-Anonymity", "lggbench",
			"groups of k alike nodes share their features; not differentially private"),
		privacy("with noise", "with noise").entry(private.NodeEdgeDP{}, "NodeEdgeDP", "lggbench",
			"flips every pair, and adds noise to features and labels; edge DP, not node DP"),
		edgePrivate.entry(private.PrivGraph{}, "PrivGraph", "yuan2023",
			"rebuilds private communities from noisy counts; edge DP"),
		edgePrivate.entry(private.TopM{}, "Top-m Filter", "nguyen2015",
			"flips every pair, keeping about as many edges; edge DP"),
		privacy("noisy class Gaussians", "its blocks").entry(private.DPBlock{}, "DP block model", "lgg",
			"noisy block model and Gaussians; node DP for edges, features and labels"),
		tiled.entry(mosaic.Mosaic{}, "Mosaic", "lgg",
			"rebuilds tiles of k or more nodes from their totals; "+
				"keeps triangles, communities, features, times and tables; no formal guarantee"),
		privacy(tiled.features, tiled.labels).entry(mosaic.Private{}, "Mosaic-DP", "lgg",
			"Mosaic from noisy totals; edge DP, or node DP with the node table"),
		transformer.entry(cgt.CGT{}, "CGT", "yoon2023",
			"transformer over the trees that a GNN unrolls; makes a forest to train on"),
		diffusion.entry(graphmaker.GraphMaker{}, "GraphMaker", "li2023",
			"discrete diffusion of features and edges; scores every pair"),
		diffusion.entry(graphmaker.Sparse{}, "GraphMaker-sparse", "lgg li2023",
			"GraphMaker that scores only proposed pairs; for large graphs"),
		condensation.entry(condense.GCond{}, "GCond", "jin2022",
			"a few nodes that give a classifier the same gradients; starts from real rows"),
		condensation.entry(condense.SimGC{}, "SimGC", "xiao2024",
			"a few nodes that satisfy a teacher and keep the classes' statistics"),
		condensation.entry(condense.SparseGCond{}, "GCond-sparse", "lgg jin2022",
			"GCond over a few candidate pairs for each node; for large synthetic graphs"),
		condensation.entry(condense.SparseSimGC{}, "SimGC-sparse", "lgg xiao2024",
			"SimGC over a few candidate pairs for each node; for large synthetic graphs"),
		patched("RNN").entry(graphrnn.Patches{}, "GraphRNN+patches", "you2018",
			"RNNs write small patches link by link; stub matching joins them"),
		patched("RNN").entry(deepgmg.Patches{}, "DeepGMG+patches", "li2018",
			"message passing decides each node and edge of small patches; stub matching joins them"),
		patched("autoencoder").entry(graphvae.Patches{}, "GraphVAE+patches", "simonovsky2018",
			"decodes each patch in one shot from a latent vector; stub matching joins the patches"),
		patched("diffusion").entry(ile.Patches{}, "ILE+patches", "bergmeister2024",
			"grows each patch from one node by diffusion; stub matching joins the patches"),
		edgePrivate.entry(private.DPdK{}, "DP-dK", "wang2013",
			"a graph with the noisy degrees, or with the noisy edges between each two degrees; edge DP"),
		edgePrivate.entry(private.PrivSKG{}, "PrivSKG", "mir2012",
			"Kronecker graph fitted to noisy counts of edges, stars and triangles; edge DP"),
		edgePrivate.entry(private.DGG{}, "DGG", "qin2017",
			"BTER from each node's noisy degree; edge DP"),
		edgePrivate.entry(private.LDPGen{}, "LDPGen", "qin2017",
			"clusters the nodes by noisy counts of their neighbours, and joins the clusters; edge DP"),
		edgePrivate.entry(private.PrivHRG{}, "PrivHRG", "xiao2014",
			"a dendrogram from a Markov chain, with noisy chances; has an ε, but is not proved private"),
	}
}

// NamedGenerators is [Generators] and the distortions, which are for testing measures and make no graph to share.
func NamedGenerators() List[gen.Generator] {
	distortion := classical.entry(distort.Distortion{}, "Distortion", "lgg", "the input, damaged in known ways")
	return append(Generators(), distortion)
}

// Generator returns the generator of that name, with options such as "rewire=0.1".
// Given epsilon, "mosaic" means "mosaic-dp". The suffix "+patches" may be left out.
func Generator(name string, options ...string) (gen.Generator, error) {
	all := NamedGenerators()
	if slices.Contains(all.names(), name+patch.Suffix) {
		name += patch.Suffix
	}
	if name == (mosaic.Mosaic{}).Name() && slices.ContainsFunc(options, setsEpsilon) {
		name = mosaic.Private{}.Name()
	}
	return all.find("generator", name, options)
}

func setsEpsilon(option string) bool {
	name, _, _ := strings.Cut(option, "=")
	return strings.TrimSpace(name) == "epsilon"
}

// LoadModel reads what a [gen.Saver] of a listed generator wrote.
func LoadModel(ctx context.Context, path string) (gen.Model, error) {
	name, err := modelfile.Generator(path)
	if err != nil {
		return nil, err
	}
	generator, err := Generator(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	loader, ok := generator.(gen.Loader)
	if !ok {
		return nil, fmt.Errorf("%s: %s has no saved models", path, name)
	}
	return loader.Load(ctx, path)
}
