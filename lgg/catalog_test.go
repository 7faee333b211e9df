package lgg_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/catalog"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/check/testxla"
)

func TestMain(m *testing.M) { testxla.Main(m) }

// runnable returns the catalogue, with so little privacy asked of those that give any that they fit every graph
// closely. Learned ones train briefly: their own packages test what they learn.
func runnable() []catalog.Entry[gen.Generator] {
	entries := lgg.Generators()
	for i, entry := range entries {
		switch entry.Method.(type) {
		case private.Mechanism, private.PrivHRG:
			entries[i].Method = check.Must(lgg.Generator(entry.Method.Name(), "epsilon=10000"))
		case private.KAnonymity:
			entries[i].Method = private.KAnonymity{K: 1}
		}
		if catalog.IsNeural(entry.Method) {
			name := entry.Method.Name()
			entries[i].Method = check.Must(lgg.Generator(name, "preset=test"))
			if briefer, err := lgg.Generator(name, "preset=test", "updates=6"); err == nil {
				entries[i].Method = briefer
			}
		}
	}
	return entries
}

// condenses reports whether a generator learns a graph for training a classifier. By its nature it
// refuses a graph without features and classes, and its edges are not meant to be as many as the original's.
func condenses(entry catalog.Entry[gen.Generator]) bool {
	return slices.Contains([]string{"gcond", "simgc"}, strings.TrimSuffix(entry.Method.Name(), "-sparse"))
}

// sizesFor returns the sizes to ask for. Each costs a learned generator a compilation, and some take time n².
func sizesFor(entry catalog.Entry[gen.Generator]) []int {
	switch {
	case condenses(entry):
		return []int{1, 2, 30}
	case catalog.IsNeural(entry.Method):
		return []int{1, 2, 50, 600, 1000}
	}
	return []int{1, 2, 50, 600, 9000}
}

func TestEveryGeneratorKeepsTheContract(t *testing.T) {
	original := testgraph.Planted(600, 1)
	for _, entry := range runnable() {
		t.Run(entry.Method.Name(), func(t *testing.T) {
			generate := func(g *graph.Graph, options ...lgg.Option) *graph.Graph {
				synthetic, err := lgg.Generate(t.Context(), g, entry.Method,
					append([]lgg.Option{lgg.Seed(1)}, options...)...)
				check.OK(t, err)
				return synthetic
			}
			sizes := sizesFor(entry)
			for _, n := range sizes {
				g := generate(original, lgg.Nodes(n))
				check.Equal(t, "nodes, features, labels and roles",
					[]int{g.NumNodes(), g.Features().Cols, len(g.Labels().Of), len(g.Split())}, []int{n, 8, n, n})
				check.Equal(t, "classes and ids", [][]string{g.Labels().Classes, g.IDs()},
					[][]string{original.Labels().Classes, nil})
				check.Equal(t, "origin", g.Origin().Method == entry.Method.Name() && g.Origin().Guarantee != "", true)
				if entry.Method.Name() == "cgt" { // It makes trees of 31 nodes, whatever the original's degrees.
					check.Equal(t, "edges", g.NumEdges(), n-(n+30)/31)
					// Its density is learnt, and has a test of its own.
				} else if share, patched := patch.ShareOf(g); patched {
					check.Equal(t, "edges in its note", share.Edges, g.NumEdges())
				} else if n >= 600 {
					check.Near(t, "edges for each node", float64(g.NumEdges())/float64(n),
						float64(original.NumEdges())/600, 0.5)
				}
			}
			check.SameOnAnyCores(t, "the synthetic graph", func() string {
				return generate(original, lgg.Nodes(slices.Max(sizes))).Digest()
			})
			check.Equal(t, "the same under another seed",
				generate(original, lgg.Seed(2)).Digest() == generate(original).Digest(), false)
			for _, g := range testgraph.Ladder()[1:] {
				if condenses(entry) {
					check.Fails(t, check.Err(lgg.Generate(t.Context(), g, entry.Method, lgg.Seed(1))), "has no labels")
					continue
				}
				check.Equal(t, "nodes for "+g.Name(), generate(g).NumNodes(), g.NumNodes())
			}
			ended, cancel := context.WithCancel(t.Context())
			cancel()
			check.Fails(t, check.Err(lgg.Generate(ended, original, entry.Method, lgg.Seed(1))), "canceled")
			check.Fails(t, check.Err(lgg.Generate(t.Context(), testgraph.Parse(""), entry.Method, lgg.Seed(1))),
				"no nodes")
			check.Fails(t, check.Err(lgg.Generate(t.Context(), original, entry.Method, lgg.Seed(1), lgg.Nodes(-1))),
				"not -1")
		})
	}
}

func TestEveryPatchedGeneratorLearnsTheDensity(t *testing.T) {
	original := testgraph.Planted(600, 1)
	for _, entry := range lgg.Generators() {
		if short, patched := strings.CutSuffix(entry.Method.Name(), patch.Suffix); patched {
			g := check.Must(lgg.Generate(t.Context(), original, check.Must(lgg.Generator(short, "preset=test")),
				lgg.Seed(1), lgg.Nodes(2000)))
			_, noted := patch.ShareOf(g)
			check.Equal(t, "name, title and note", []any{g.Origin().Method, strings.ToLower(entry.Title), noted},
				[]any{short + "+patches", short + "+patches", true})
			check.Near(t, short+"'s edges for each node", float64(g.NumEdges())/2000, float64(original.NumEdges())/600,
				0.5)
		}
	}
}

func TestEveryGeneratorTakesLabelsOrFeaturesAlone(t *testing.T) {
	full := testgraph.Planted(60, 1)
	bare := testgraph.Joined(60, full.HasEdge)
	for _, entry := range runnable() {
		for _, g := range []*graph.Graph{
			bare, check.Must(bare.WithLabels(full.Labels())), check.Must(bare.WithFeatures(full.Features())),
		} {
			synthetic, err := lgg.Generate(t.Context(), g.WithPublic(true), entry.Method, lgg.Seed(1), lgg.Nodes(90))
			if condenses(entry) {
				check.Fails(t, err, "the graph has no ")
				continue
			}
			check.OK(t, err)
			check.Equal(t, entry.Title+"'s classes and features",
				[]int{len(synthetic.Labels().Classes), synthetic.Features().Cols},
				[]int{len(g.Labels().Classes), g.Features().Cols})
		}
	}
}

func TestEverySavedModelDrawsTheSameGraphs(t *testing.T) {
	original := testgraph.Planted(600, 1)
	for _, entry := range runnable() {
		name := entry.Method.Name()
		if _, loads := entry.Method.(gen.Loader); !loads {
			check.Equal(t, name+" is learned and cannot be loaded", catalog.IsNeural(entry.Method), false)
			continue
		}
		t.Run(name, func(t *testing.T) {
			model, path := check.Must(lgg.Fit(t.Context(), original, entry.Method, lgg.Seed(1))),
				filepath.Join(t.TempDir(), "model.json")
			check.OK(t, model.(gen.Saver).Save(path))
			loaded, err := lgg.LoadModel(t.Context(), path)
			check.OK(t, err)
			size := gen.SizeFor(model, original)
			check.Equal(t, "size", gen.SizeFor(loaded, original), size)
			draw := func(model gen.Model, seed uint64) *graph.Graph {
				return check.Must(lgg.Sample(t.Context(), model, size, lgg.Seed(seed)))
			}
			want, got := draw(model, 2), draw(loaded, 2)
			check.Equal(t, "digest and origin", []any{got.Digest(), got.Origin()}, []any{want.Digest(), want.Origin()})
			if catalog.IsNeural(entry.Method) {
				curves := model.(gen.Trained).Losses()
				check.Equal(t, "has losses", len(curves) > 0 && len(curves[0].Points) > 0, true)
				check.Equal(t, "losses", loaded.(gen.Trained).Losses(), curves)
			}
			data := check.Must(os.ReadFile(path))
			check.OK(t, os.WriteFile(path, data[:len(data)/2], 0o600))
			check.Fails(t, check.Err(lgg.LoadModel(t.Context(), path)), "cut short")
		})
	}
}

func TestEveryParametricModelKeepsTheContract(t *testing.T) {
	documented := strings.Fields("sbm rmat sw ba kronecker mag trilliong dcsbm bter mosaic")
	for _, entry := range runnable() {
		name := entry.Method.Name()
		if _, err := catalog.ParametricModel(name); err != nil {
			check.Fails(t, err, "must be fitted")
			check.Equal(t, name+" is documented to run without a graph", slices.Contains(documented, name), false)
			continue
		}
		_, protects := entry.Method.(gen.Protector)
		check.Equal(t, name+" is private or neural", protects || catalog.IsNeural(entry.Method), false)
		t.Run(entry.Method.Name(), func(t *testing.T) {
			model := check.Must(catalog.ParametricModel(entry.Method.Name()))
			for _, n := range []int{1, 2, 3, 1000} {
				g := check.Must(lgg.Sample(t.Context(), model, n))
				check.Equal(t, "nodes and method", []any{g.NumNodes(), g.Origin().Method},
					[]any{n, entry.Method.Name()})
				check.Equal(t, "a large sample has edges", n < 1000 || g.NumEdges() > n, true)
			}
			check.SameOnAnyCores(t, "sample", func() string {
				return check.Must(lgg.Sample(t.Context(), model, 40_000, lgg.Seed(1))).Digest()
			})
			check.Fails(t, check.Err(lgg.Sample(t.Context(), model, 0)), "not 0")
		})
	}
}

func TestWhatCannotFitIsRefusedWithAnEstimate(t *testing.T) {
	dense := testgraph.Joined(100, func(u, v int) bool { return (u+v)%3 > 0 }) // At 2³¹ nodes, that takes 3 TB.
	for _, entry := range runnable() {
		dense := dense
		if condenses(entry) {
			dense = testgraph.Planted(600, 1)
		} else if entry.Method.Name() == "cgt" { // A forest is sparse, so its features must be what is large.
			dense = check.Must(dense.WithFeatures(graph.NewMatrix(100, 400)))
		}
		check.Fails(t, check.Err(lgg.Generate(t.Context(), dense, entry.Method, lgg.Seed(1),
			lgg.Nodes(graph.MaxNodes))), "not enough memory", "needs about")
		model := check.Must(lgg.Fit(t.Context(), dense, entry.Method, lgg.Seed(1)))
		check.Fails(t, check.Err(lgg.Sample(t.Context(), model, graph.MaxNodes)), "not enough memory", "needs about")
	}
}

func TestTheTableHasARowForEachGenerator(t *testing.T) {
	table := lgg.GeneratorTable()
	check.Equal(t, "rows", len(table.Rows), len(lgg.Generators()))
	for _, row := range table.Rows {
		check.Equal(t, row[0].Text+" streams", row[len(table.Header)-1].Text == "yes",
			row[1].Text == "trilliong" || row[1].Text == "nodeedgedp")
	}
}

func TestMethodsByName(t *testing.T) {
	check.Equal[gen.Generator](t, "generator", check.Must(lgg.Generator("sw", "rewire=0")),
		gen.SmallWorld{Rewire: new(0.0)})
	check.Fails(t, check.Err(lgg.Generator("sw", "p=1")), `no option "p"; choose from rewire`)
	check.Equal[gen.Model](t, "model", check.Must(catalog.ParametricModel("sw", "rewire=0")), gen.RingModel{Degree: 10})
	check.Fails(t, check.Err(catalog.ParametricModel("ba", "m=1")), `no option "m"; choose from links`)
	check.Fails(t, check.Err(catalog.Model("GCN")), "choose from mlp")
}
