package advisor

import (
	"fmt"
	"math"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

var town = Facts{Nodes: 5000, MeanDegree: 8, MaxDegree: 100, Clustering: 0.3}

func TestChoices(t *testing.T) {
	for want, q := range map[string]Question{
		"theta-blocks":                       {Query: dp.Degrees()},
		"theta-blocks(nodes=700)":            {Query: dp.Degrees(), Facts: Facts{Nodes: 700}},
		"theta-blocks(theta=40, nodes=5000)": {Query: dp.Degrees(), Facts: town}, // 8·(5000/8)^¼
		"cumulative-degrees":                 {Query: dp.Degrees(), Unit: dp.Edge},
		"laplace":                            {Query: dp.Edges()},
		"ladder":                             {Query: dp.Stars(7)},
		"gem-pack":                           {Query: dp.Triangles(), Unit: dp.Node},
	} {
		advice := check.Must(q.Choose(1))
		check.Equal(t, "mechanism", dp.Label(advice.Mechanism), want)
		if unit := check.Must(advice.Guarantee()).Unit; q.Unit != "" && unit != q.Unit {
			t.Errorf("%s hides the %s", want, unit)
		}
	}
	check.Says(t, check.Must(Question{Query: dp.Degrees(), Facts: town}.Choose(0.01)).String(),
		"Nodes times ε is only 50")
}

// The 90th percentile of the size of Laplace noise is ln 10 scales, so ±5% of 20,000 edges takes ε = 0.0023.
func TestPredictionsMatchTheFormulaForEdges(t *testing.T) {
	q := Question{Query: dp.Edges(), Facts: town}
	likely := check.Defined(check.Must(q.Advise(t.Context(), 0.01)).Likely)
	check.Near(t, "the error in scales", likely*20_000*0.01, math.Ln10, 0.48) // Five standard errors of 1,000 runs.
	advice := check.Must(q.EpsilonFor(t.Context(), 0.05))
	check.Near(t, "ε", advice.Epsilon, 0.003, 0)
	check.Says(t, advice.String(), "use laplace", "nine times in ten")
	if less := check.Defined(check.Must(q.Advise(t.Context(), advice.Epsilon*0.66)).Likely); less <= 0.05 {
		t.Errorf("a smaller ε already gives %v", less)
	}
}

func TestTheMadeUpGraphFitsTheFacts(t *testing.T) {
	g := check.Must(town.proxyGraph(random.Seed(1)))
	mean := check.Defined(stats.MeanDegree(g))
	clustering := check.Defined(check.Must(stats.CountTriangles(t.Context(), g)).AverageClustering())
	ratios := []float64{
		float64(g.NumNodes()) / 5000, mean / 8, float64(len(stats.DegreeCounts(g))) / 100, clustering / 0.3,
	}
	check.Near(t, "nodes, mean, largest degree and clustering over the facts", ratios, []float64{1, 1, 1, 1}, 0.25)
	for _, odd := range []Facts{{2, 1, 1, 1}, {3, 0.01, 0, 0}, {50, 49, 49, 1}, {1000, 1, 999, 0.5}} {
		for _, q := range []dp.Query{dp.Degrees(), dp.Triangles()} {
			check.Must(Question{Query: q, Facts: odd}.Advise(t.Context(), 1))
		}
	}
}

func TestWhatCannotBeSaidIsNot(t *testing.T) {
	for reason, q := range map[string]Question{
		"number of nodes":  {Query: dp.Degrees()},
		"clustering":       {Query: dp.Triangles(), Facts: Facts{Nodes: 100, MeanDegree: 4}},
		"largest degree":   {Query: dp.Stars(3), Facts: Facts{Nodes: 100, MeanDegree: 4}},
		"too large":        {Query: dp.Edges(), Facts: Facts{Nodes: 2e9, MeanDegree: 300}},
		"has no 9-cliques": {Query: dp.Cliques(9), Facts: Facts{Nodes: 100, MeanDegree: 2, Clustering: 0.01}},
	} {
		check.Says(t, check.Must(q.Advise(t.Context(), 1)).String(), "not predicted", reason)
		check.Fails(t, check.Err(q.EpsilonFor(t.Context(), 0.05)), reason)
	}
	check.Fails(t, check.Err(Question{Query: dp.Degrees(),
		Facts: Facts{Nodes: 30, MeanDegree: 4}}.EpsilonFor(t.Context(), 0.001)), "no ε up to 100")
	check.Fails(t, check.Err(Question{Query: dp.Edges(), Facts: town}.EpsilonFor(t.Context(), 5)), "such as 0.05")
	check.Fails(t, check.Err(Question{Query: dp.Stars(3), Unit: dp.Node}.Choose(1)), "use edge DP")
	check.Fails(t, check.Err(Question{Query: dp.Edges()}.Choose(math.NaN())), "ε must be")
	for phrase, facts := range map[string]Facts{
		"-1 nodes": {Nodes: -1}, "mean degree": {Nodes: 10, MeanDegree: 10}, "largest": {MeanDegree: 5, MaxDegree: 4},
		"clustering": {Clustering: math.NaN()},
	} {
		check.Fails(t, check.Err(Question{Query: dp.Edges(), Facts: facts}.Choose(1)), phrase)
	}
}

// BenchmarkPredictions reports the predicted median error at ε = 1 over the real one, from the facts in DPGraph's Table
// 2.
func BenchmarkPredictions(b *testing.B) {
	testgraph.Data(b)
	b.Setenv("LGG_HOME", b.TempDir())
	for name, facts := range map[string]Facts{
		"chesapeake": {39, 8.7, 33, 0.28}, "us-airports": {500, 12, 145, 0.62},
		"facebook-combined": {4039, 44, 1045, 0.61},
		"ca-grqc":           {5242, 5.5, 81, 0.53}, "p2p-gnutella08": {6301, 6.6, 95, 0.011},
		"cit-hepth": {27770, 25, 2468, 0.31}, "com-dblp": {317080, 6.6, 343, 0.63},
	} {
		g := check.Must(dataset.Open(b.Context(), name, graphio.Options{}))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, q := range []Question{
					{dp.Degrees(), dp.Node, facts}, {dp.Triangles(), dp.Edge, facts}, {dp.Stars(7), dp.Edge, facts},
					{dp.Triangles(), dp.Node, facts},
				} {
					advice := check.Must(q.Advise(b.Context(), 1))
					truth := check.Must(q.Query.Exact(b.Context(), g))
					actual := check.Must(proxy{graph: g, truth: truth}.predict(b.Context(), advice))
					predicted := check.Defined(advice.Typical)
					measured := check.Defined(actual.Typical)
					b.ReportMetric(predicted/measured, fmt.Sprint(q.Query, "/", q.Unit))
				}
			}
		})
	}
}
