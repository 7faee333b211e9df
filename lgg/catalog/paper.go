package catalog

import (
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/gnn"
)

// PaperGenerators returns the generators that LGGBench evaluates, in its order and with its k and ε. The four
// that train a neural network get the preset: "test", "quick" or "paper". With "none" they are left out.
func PaperGenerators(preset string) ([]gen.Generator, error) {
	generators := []gen.Generator{gen.SBM{}, gen.RMAT{}, gen.SmallWorld{}, gen.BarabasiAlbert{}}
	for _, name := range []string{"cgt", "graphmaker", "gcond", "simgc"} {
		if preset != "none" {
			generator, err := Generator(name, "preset="+preset)
			if err != nil {
				return nil, err
			}
			generators = append(generators, generator)
		}
	}
	return append(generators, private.KAnonymity{}, private.NodeEdgeDP{Epsilon: 20}), nil
}

// PaperModels returns the models of LGGBench's Table 5.
func PaperModels() []gnn.Model {
	return []gnn.Model{gnn.MLP{}, gnn.SGC{}, gnn.GCN{}, gnn.GAT{}, gnn.Cheb{}, gnn.SAGE{}, gnn.APPNP{}}
}
