package gen_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// benchmarkSamples times each model to a finished graph of n nodes and about so many edges for each.
// The peak is the process's, so it is a model's own only if that runs alone.
func benchmarkSamples(b *testing.B, n, perNode int) {
	b.Helper()
	const blocks, inside = 40, 0.65
	sbm, dcsbm := gen.BlockModel{}, gen.StubModel{}
	for r := range blocks {
		density, edges := make([]float64, blocks), make([]int, blocks)
		for s := range blocks {
			share := map[bool]float64{true: inside, false: (1 - inside) / (blocks - 1)}[r == s]
			density[s] = 2 * float64(perNode) * share / float64(n/blocks)
			edges[s] = int(float64(perNode*(n/blocks)) * share * map[bool]float64{true: 1, false: 2}[r == s])
		}
		degrees := make([]int, n/blocks)
		for v := range degrees {
			degrees[v] = 1 << (v % 4)
		}
		sbm.Sizes = append(sbm.Sizes, n/blocks)
		sbm.Density = append(sbm.Density, density)
		dcsbm.Degrees = append(dcsbm.Degrees, degrees)
		dcsbm.Edges = append(dcsbm.Edges, edges)
	}
	rmat := gen.QuadrantModel{A: 0.57, B: 0.19, EdgesPerNode: float64(perNode)}
	mag := gen.BitModel{Nodes: 2 * perNode << 16}
	for range 16 {
		mag.Bits = append(mag.Bits, gen.Bit{Mu: 0.5, Initiator: gen.Initiator{A: 0.3, B: 0.5, D: 0.7}})
	}
	for _, c := range []struct {
		name  string
		model gen.Model
	}{
		{"sbm", sbm},
		{"rmat", rmat},
		{"sw", gen.RingModel{Degree: 2 * perNode, Rewire: 0.1}},
		{"ba", gen.AttachmentModel{Links: perNode}},
		{"kronecker", gen.KroneckerModel{
			Initiator: gen.Initiator{A: 0.9, B: 0.6, D: 0.2}, EdgesPerNode: float64(perNode),
		}},
		{"mag", mag},
		{"trilliong", gen.VectorModel{QuadrantModel: rmat, Noise: 0.1}},
		{"dcsbm", dcsbm},
		{"bter", gen.GroupModel{
			Degrees: []int{perNode, 5 * perNode}, Counts: []int{3, 1}, Clustering: []float64{0.3, 0.1},
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			edges := 0
			for b.Loop() {
				edges = check.Must(c.model.Sample(b.Context(), n, random.Seed(1))).NumEdges()
			}
			b.ReportMetric(float64(edges), "edges")
			b.ReportMetric(float64(check.Must(sys.PeakMemory()))/1e6, "peak-MB")
		})
	}
}

func BenchmarkSampleAtTheSizeOfArxiv(b *testing.B)  { benchmarkSamples(b, 169_343, 7) }
func BenchmarkSampleAtTheSizeOfReddit(b *testing.B) { benchmarkSamples(b, 232_965, 246) }
