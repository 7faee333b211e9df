package gen_test

import (
	"math"
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

func TestImpossibleModelsAreRefused(t *testing.T) {
	dense := gen.QuadrantModel{A: 0.97, B: 0.01, EdgesPerNode: 30}
	for phrase, model := range map[string]gen.Model{
		"symmetric":         gen.BlockModel{Sizes: []int{1, 1}, Density: [][]float64{{0, 1}, {0, 0}}},
		"sizes must":        gen.BlockModel{Sizes: []int{math.MaxInt, math.MaxInt, 5}},
		"all zero":          gen.BlockModel{},
		"even":              gen.RingModel{Degree: 3},
		"between 0 and 1":   gen.RingModel{Degree: 2, Rewire: math.NaN()},
		"at least one link": gen.AttachmentModel{},
		"must be positive":  gen.QuadrantModel{A: 0.9, B: 0.1},
		"too dense":         dense,
		"so skewed":         gen.VectorModel{QuadrantModel: dense},
		"noise must":        gen.VectorModel{QuadrantModel: dense, Noise: -1},
		"a must be between": gen.KroneckerModel{Initiator: gen.Initiator{A: 2}},
		"none if b is 0":    gen.KroneckerModel{Initiator: gen.Initiator{A: 1}, EdgesPerNode: 1},
		"from 1 to 24 bits": gen.BitModel{},
		"clustering must":   gen.GroupModel{Degrees: []int{2}, Counts: []int{1}, Clustering: []float64{math.NaN()}},
		"a count must":      gen.GroupModel{Degrees: []int{1, 2}, Counts: []int{-1, 5}, Clustering: []float64{0, 0}},
		"a degree must":     gen.GroupModel{Degrees: []int{-1}, Counts: []int{1}, Clustering: []float64{0}},
		"bit 1: mu":         gen.BitModel{Bits: []gen.Bit{{}, {Mu: 2}}},
		"at least one node": gen.StubModel{},
		"matrix of 2 by 2":  gen.StubModel{Degrees: [][]int{{1}, {1}}},
		"not all 0 if":      gen.StubModel{Degrees: [][]int{{0}}, Edges: [][]int{{1}}},
		"as many counts":    gen.GroupModel{Degrees: []int{1}},
		"must ascend":       gen.GroupModel{Degrees: []int{2, 1}, Counts: []int{1, 1}, Clustering: []float64{0, 0}},
	} {
		check.Fails(t, check.Err(model.Sample(t.Context(), 64, random.Seed(1))), phrase)
	}
}

func TestImpossibleOptionsAreRefused(t *testing.T) {
	for phrase, generator := range map[string]gen.Generator{
		"skew must":       gen.TrillionG{RMAT: gen.RMAT{Skew: 0.9}},
		"noise must":      gen.TrillionG{Noise: new(0.6)},
		"rewire must":     gen.SmallWorld{Rewire: new(2.0)},
		"steps and swaps": gen.Kronecker{Steps: -1},
		"bits must":       gen.MAG{Bits: 25},
		"rank must":       gen.BTER{AttributeOptions: gen.AttributeOptions{Rank: -1}},
	} {
		check.Fails(t, check.Err(generator.Fit(t.Context(), testgraph.Parse("a-b"), random.Seed(1))), phrase)
	}
}
