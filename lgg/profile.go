package lgg

import (
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
)

// UtilityProfile returns an experiment on utility, link prediction included, that
// lacks only its graph. The profile "quick" trains the seven models of LGGBench's
// table 5 briefly, under two seeds; "paper" trains all ten in full, under five.
func UtilityProfile(name string) (Experiment, error) {
	e := Experiment{Aspects: []result.Aspect{result.Utility}, Links: true}
	switch name {
	case "quick":
		e.Models = []gnn.Model{gnn.MLP{}, gnn.SGC{}, gnn.GCN{}, gnn.GAT{}, gnn.Cheb{}, gnn.SAGE{}, gnn.APPNP{}}
		e.Seeds, e.Training = []uint64{1, 2}, gnn.Options{Hidden: 32, LearningRate: 0.03, Epochs: 70, Patience: 40}
	case "paper":
		e.Seeds = []uint64{1, 2, 3, 4, 5}
	default:
		return Experiment{}, prose.Unknown("profile", name, []string{"quick", "paper"})
	}
	return e, nil
}

// On returns the experiment with that graph and those generators.
func (e Experiment) On(g *graph.Graph, generators ...gen.Generator) Experiment {
	e.Graphs, e.Generators = []*graph.Graph{g}, generators
	return e
}
