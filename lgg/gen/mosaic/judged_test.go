package mosaic_test

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/catalog"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/eval/attack"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

var (
	rivals  = flag.String("rivals", "dcsbm,bter", "the generators beside Mosaic in BenchmarkJudged")
	models  = flag.String("models", "mlp,sgc,gcn", "whose transfer accuracy it measures")
	aspects = flag.String("aspects", "fidelity,utility,privacy,scalability", "what it measures")
	seeds   = flag.Int("seeds", 1, "how many seeds it uses")
	slow    = flag.Bool("networks", false, "whether it runs the attacks that train networks too")
)

func open(tb testing.TB, name string) *graph.Graph {
	tb.Helper()
	if name != "gostd" { // It is built in.
		testgraph.Data(tb, name)
	}
	return check.Must(lgg.Load(tb.Context(), name))
}

func TestEpsilonTurnsMosaicIntoAReleaseThatIsChargedOnce(t *testing.T) {
	generator := check.Must(lgg.Generator("mosaic", "min_group=30", "epsilon=1"))
	check.Equal[gen.Generator](t, "generator", generator, mosaic.Private{Epsilon: 1, MinGroup: 30})
	t.Setenv("LGG_HOME", t.TempDir())
	g := testgraph.Planted(300, 1)
	ledger := check.Must(dp.OpenLedger(t.Context(), "planted", dp.Guarantee{Unit: dp.Edge, Epsilon: 1}))
	first := check.Must(lgg.Generate(t.Context(), g, generator, lgg.ChargedTo(ledger)))
	second := check.Must(lgg.Generate(t.Context(), g, generator, lgg.ChargedTo(ledger)))
	check.Equal(t, "the second release", second.Digest(), first.Digest())
	check.Equal(t, "it is seeded", second.Origin().Seeded, false)
	check.Equal(t, "its split", len(second.Split()), 300)
}

// further measures Mosaic's targets beyond Table 4, without ranking by them.
type further struct{}

func (further) Name() string { return "further" }

func (further) Metrics() (metrics []result.Metric) {
	for _, title := range []string{"Mean path length", "Degeneracy", "Assortativity", "Feature correlation"} {
		metrics = append(metrics, result.Metric{Key: title, Title: title, Aspect: result.Fidelity, Decimals: 3})
	}
	return metrics
}

func (further) Score(ctx context.Context, _, g *graph.Graph, src random.Source) ([]result.Value, error) {
	paths, err := stats.ShortestPaths(ctx, g, stats.SampleNodes(g, 4096, src))
	if err != nil {
		return nil, err
	}
	correlation, err := stats.FeatureCorrelation(ctx, g)
	return []result.Value{paths.MeanLength(), stats.Degeneracy(g), stats.Assortativity(g), correlation}, err
}

// BenchmarkJudged gives the figures of docs/mosaic.md.
func BenchmarkJudged(b *testing.B) {
	e := lgg.Experiment{Generators: []gen.Generator{mosaic.Mosaic{}}, Privacy: attack.Options{Quick: !*slow}}
	list := func(names *string) []string { return strings.Fields(strings.ReplaceAll(*names, ",", " ")) }
	for _, name := range list(rivals) {
		parts := strings.Split(name, ":")
		e.Generators = append(e.Generators, check.Must(lgg.Generator(parts[0], parts[1:]...)))
	}
	for _, name := range list(models) {
		e.Models = append(e.Models, check.Must(catalog.Model(name)))
	}
	for _, name := range list(aspects) {
		e.Aspects = append(e.Aspects, result.Aspect(name))
	}
	for seed := range uint64(*seeds) {
		e.Seeds = append(e.Seeds, seed+1)
	}
	if *aspects == string(result.Fidelity) { // Generators then see all the labels.
		e.Measures = append(e.Measures, further{})
	}
	names := []string{
		"gostd", "cora", "amazon-photo", "squirrel-filtered", "amazon-computers", "facebook-page", "tolokers",
	}
	for _, name := range names {
		b.Run(name, func(b *testing.B) {
			e.Graphs = []*graph.Graph{open(b, name)}
			rows := check.Must(lgg.Bench(b.Context(), e)).Rows
			fmt.Println(figure.Results(rows.Where(func(r result.Row) bool {
				m := r.Metric
				return m.Aspect != result.Privacy || strings.HasSuffix(m.Key, "_auc") || m.Goal != result.Unranked
			})))
			for _, ranking := range rows.Rankings() {
				fmt.Printf("%s: %v %.2f\n", ranking.Aspect, ranking.Methods, ranking.Ranks)
			}
		})
	}
}

// BenchmarkArxiv times Mosaic on ogbn-arxiv, and ranks it among the rows of LGGBench's Table 4 by that
// table's rule. If the copy at hand has no features, it gets 128 made-up real ones.
func BenchmarkArxiv(b *testing.B) {
	g := open(b, "ogbn-arxiv")
	if g.Features().Cols == 0 {
		x, rng := graph.NewMatrix(g.NumNodes(), madeup.Arxiv.Features), random.Seed(1).Rand()
		for i := range x.Data {
			x.Data[i] = float32(rng.NormFloat64()) + float32((g.Label(i/x.Cols)*7+3)*(i%x.Cols+1)%11)/10
		}
		g = check.Must(g.WithFeatures(x))
	}
	var synthetic *graph.Graph
	for b.Loop() {
		synthetic = check.Must(lgg.Generate(b.Context(), g, mosaic.Mosaic{}))
	}
	b.ReportMetric(float64(check.Must(sys.PeakMemory()))/1e6, "peak-MB")
	var rows result.Rows
	for _, measurement := range check.Must(stats.Options{Set: stats.Paper}.Summary(b.Context(), synthetic)) {
		rows = append(rows, result.Row{Method: "mosaic", Measurement: measurement})
	}
	for _, printed := range testgraph.Table4() {
		for j, metric := range stats.Paper.Metrics() {
			measurement := result.Measurement{Metric: metric, Value: result.Number(printed.Values[j])}
			rows = append(rows, result.Row{Method: printed.Method, Measurement: measurement})
		}
	}
	fmt.Println(figure.Results(rows))
	fmt.Printf("%v %.2f\n", rows.Rankings()[0].Methods, rows.Rankings()[0].Ranks)
}
