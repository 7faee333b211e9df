package catalog

import (
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
)

// parametricModels holds, for each generator that can do without a graph, its model with default parameters.
func parametricModels() map[string]gen.Model {
	graph500 := gen.QuadrantModel{A: 0.57, B: 0.19, EdgesPerNode: 16}
	core := gen.Bit{Mu: 0.2, Initiator: gen.Initiator{A: 0.1, B: 0.3, D: 0.9}}
	sides := gen.Bit{Mu: 0.5, Initiator: gen.Initiator{A: 0.5, B: 0.05, D: 0.5}}
	degrees := []int{2, 2, 2, 3, 3, 4, 6, 18}
	return map[string]gen.Model{
		"sbm":       gen.BlockModel{Sizes: []int{500, 500}, Density: [][]float64{{0.018, 0.002}, {0.002, 0.018}}},
		"rmat":      graph500,
		"sw":        gen.RingModel{Degree: 10, Rewire: 0.1},
		"ba":        gen.AttachmentModel{Links: 5},
		"kronecker": gen.KroneckerModel{Initiator: gen.Initiator{A: 0.9, B: 0.6, D: 0.2}},
		"mag":       gen.BitModel{Bits: []gen.Bit{core, core, sides}, Nodes: 1000},
		"trilliong": gen.VectorModel{QuadrantModel: graph500, Noise: 0.1},
		"dcsbm":     gen.StubModel{Degrees: [][]int{degrees, degrees}, Edges: [][]int{{18, 4}, {4, 18}}},
		"bter": gen.GroupModel{
			Degrees: []int{1, 4, 16, 64}, Counts: []int{30, 50, 18, 2}, Clustering: []float64{0, 0.5, 0.2, 0.05},
		},
		"mosaic": mosaic.Sketch{Tiles: 8, Degree: 10, Deviation: 6, Within: 0.8, Clustering: 0.3},
	}
}

// ParametricModel returns the model of the generator of that name, fitted to no graph, with
// parameters such as "links=3". Those left out have defaults.
func ParametricModel(name string, parameters ...string) (gen.Model, error) {
	if _, err := Generator(name); err != nil {
		return nil, err
	}
	model, ok := parametricModels()[name]
	if !ok {
		return nil, fmt.Errorf("%s must be fitted to a graph", name)
	}
	model, err := settings.With(model, parameters)
	if err != nil {
		return nil, fmt.Errorf("%s without a graph: %w", name, err)
	}
	return model, nil
}
