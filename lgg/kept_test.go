package lgg_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/gnn/edge"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	keptwork "github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/report"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// startKernel sets what a notebook's kernel does, and returns the folder of kept work.
func startKernel(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	t.Setenv(keptwork.Variable, folder)
	t.Setenv(random.SessionVariable, "secret")
	t.Setenv("LGG_RECORDS", t.TempDir())
	return folder
}

// inCell returns a call's value, and whether it did any work that could be kept. That is then kept, however quick.
func inCell[T any](t *testing.T, call func(context.Context) (T, error)) (_ T, worked bool) {
	t.Helper()
	var notices check.Notices
	value, err := call(keptwork.Announcing(progress.With(t.Context(), &notices), "Working."))
	check.OK(t, err)
	return value, notices.String() != ""
}

// checkKept checks that a second cell does no work, and gets the whole of what the first did. It returns that.
func checkKept[T any](t *testing.T, call func(context.Context) (T, error)) T {
	t.Helper()
	first, worked := inCell(t, call)
	second, again := inCell(t, call)
	check.Equal(t, "work in two cells", []bool{worked, again}, []bool{true, false})
	checkWhole(t, second, first)
	return second
}

// checkAsOutside is [checkKept], and also compares the value with that outside a kernel.
func checkAsOutside[T any](t *testing.T, call func(context.Context) (T, error)) T {
	t.Helper()
	value := checkKept(t, call)
	checkWhole(t, value, check.Must(call(keptwork.Off(t.Context()))))
	return value
}

func checkWhole[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %.300s,\nwant %.300s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func writeText(t *testing.T, path, text string) string {
	t.Helper()
	check.OK(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func TestAKeptLoadSeesEveryEdit(t *testing.T) {
	startKernel(t)
	folder := t.TempDir()
	members, friendships := madeup.Club(200)
	edges := writeText(t, filepath.Join(folder, "edges.csv"), friendships)
	nodes := writeText(t, filepath.Join(folder, "nodes.csv"), members)
	load := func(source string, options ...lgg.LoadOption) *graph.Graph {
		return checkAsOutside(t, func(ctx context.Context) (*graph.Graph, error) {
			return lgg.Load(ctx, source, options...)
		})
	}
	load("gostd")
	load(edges)
	g := load(edges, lgg.NodeTable(nodes))
	load(edges, lgg.NodeTable(nodes), lgg.Label(g.Table().Names()[len(g.Table().Columns)-1]))
	load(folder)

	// Each edit keeps the file's size and its time.
	for path, text := range map[string]string{edges: friendships, nodes: members} {
		before, lines := check.Must(os.Stat(path)), strings.SplitAfter(text, "\n")
		lines[1], lines[50] = lines[50], lines[1]
		writeText(t, path, strings.Join(lines, ""))
		check.OK(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
		load(edges, lgg.NodeTable(nodes))
		load(folder)
	}

	// A file beside the node table says how its nodes were chosen.
	saved := filepath.Join(t.TempDir(), "saved") + "/"
	check.OK(t, lgg.Save(t.Context(), testgraph.EdgeListed(testgraph.Parse("a-b b-c")), saved))
	short := writeText(t, filepath.Join(t.TempDir(), "short.csv"), "source,target\na,b\nb,c\n")
	check.Equal(t, "nodes", load(short, lgg.NodeTable(saved+"nodes.csv")).NodeSource(), graph.FromEdges)
	check.OK(t, os.Remove(saved+sharing.SchemaName))
	check.Equal(t, "nodes", load(short, lgg.NodeTable(saved+"nodes.csv")).NodeSource(), graph.Declared)

	check.OK(t, os.Remove(nodes))
	check.Equal(t, "columns", len(load(folder).Table().Columns), 0)
	check.Fails(t, check.Err(lgg.Load(t.Context(), edges, lgg.NodeTable(nodes))), "nodes.csv", "not exist")

	for _, name := range []string{"x", "y"} {
		t.Chdir(t.TempDir())
		check.Equal(t, "ids", load(writeText(t, "here.txt", "a "+name+"\n")).IDs(), []string{"a", name})
	}
}

func TestEveryGeneratorIsKeptWhole(t *testing.T) {
	original := testgraph.Planted(150, 1)
	for _, entry := range runnable() {
		t.Run(entry.Method.Name(), func(t *testing.T) {
			startKernel(t)
			out := checkKept(t, func(ctx context.Context) (gen.Output, error) {
				return lgg.Run(ctx, gen.Job{Generator: entry.Method, Original: original}, lgg.Seed(1))
			})
			fresh := check.Must(lgg.Generate(keptwork.Off(t.Context()), original, entry.Method, lgg.Seed(1)))
			checkWhole(t, out.Graph, fresh)
			if _, ok := entry.Method.(private.Mechanism); ok {
				return
			}
			model, worked := inCell(t, func(ctx context.Context) (gen.Model, error) {
				return lgg.Fit(ctx, original, entry.Method, lgg.Seed(1))
			})
			check.Equal(t, "fitted again", worked, false)
			sampled := check.Must(lgg.Sample(keptwork.Off(t.Context()), model, fresh.NumNodes(), lgg.Seed(1)))
			check.Equal(t, "the kept model's edges", testgraph.EdgeList(sampled), testgraph.EdgeList(fresh))
		})
	}
}

func TestAKeptJobDependsOnAllOfItsGraphAndStillWritesItsModel(t *testing.T) {
	startKernel(t)
	g := club(t, 300, unedited)
	renamed := check.Must(g.WithIDs(nil))
	for _, g := range []*graph.Graph{g, g.WithPublic(true), renamed, g.WithNodeSource(graph.Selected)} {
		checkAsOutside(t, func(ctx context.Context) (*graph.Graph, error) {
			return lgg.Generate(ctx, g, mosaic.Mosaic{}, lgg.Seed(1))
		})
	}
	var files []string
	for _, ctx := range []context.Context{t.Context(), keptwork.Off(t.Context())} {
		job := gen.Job{Generator: mosaic.Mosaic{}, Original: g, ModelPath: filepath.Join(t.TempDir(), "model.json")}
		check.Must(lgg.Run(ctx, job, lgg.Seed(1)))
		files = append(files, string(check.Must(os.ReadFile(job.ModelPath))))
	}
	check.Equal(t, "the model's file", files[0], files[1])
}

func TestTheSeedIsToldOnlyWithTheWork(t *testing.T) {
	startKernel(t)
	g := testgraph.Own(testgraph.Planted(100, 1))
	var told []bool
	for _, generator := range []gen.Generator{gen.SBM{}, gen.SBM{}, gen.DCSBM{}, gen.SBM{}} {
		var notices check.Notices
		check.Must(lgg.Generate(progress.With(t.Context(), &notices), g, generator))
		told = append(told, strings.Count(notices.String(), "The seed is") == 1)
	}
	check.Equal(t, "told", told, []bool{true, false, true, false})
}

// These stand for code in a cell, which an edit changes with no trace in its value.
type (
	editedGenerator struct{ gen.SBM }
	editedGNN       struct{ gnn.MLP }
)

var editedCalls int

func (e editedGenerator) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	editedCalls++
	return e.SBM.Fit(ctx, g, src)
}

func (e editedGNN) Forward(net *gnn.Net, x gnn.Tensor) gnn.Tensor {
	editedCalls++
	return e.MLP.Forward(net, x)
}

func TestAUsersOwnCodeAlwaysRuns(t *testing.T) {
	startKernel(t)
	g := testgraph.Planted(600, 1)
	centrality := stats.Centrality{Scores: func(ctx context.Context, g *graph.Graph) ([]float64, error) {
		editedCalls++
		return stats.PageRank(ctx, g)
	}}
	for i, call := range []func(context.Context) (any, error){
		func(ctx context.Context) (any, error) { return lgg.Generate(ctx, g, editedGenerator{}, lgg.Seed(1)) },
		func(ctx context.Context) (any, error) {
			return lgg.Train(ctx, g, editedGNN{}, lgg.Training(gnn.Options{Epochs: 2}))
		},
		func(ctx context.Context) (any, error) { return stats.Top(ctx, g, centrality, 3) },
	} {
		inCell(t, call)
		before := editedCalls
		inCell(t, call)
		check.Equal(t, fmt.Sprint("call ", i, " ran its code"), editedCalls > before, true)
	}
}

func TestTrainingIsKeptWhole(t *testing.T) {
	startKernel(t)
	g, options, src := testgraph.Planted(200, 1), gnn.Options{Epochs: 5}, random.Seed(1)
	synthetic := check.Must(lgg.Generate(t.Context(), g, gen.SBM{}, lgg.Seed(1)))
	train := func(ctx context.Context) (lgg.Trained, error) {
		return lgg.Train(ctx, synthetic, gnn.GCN{}, lgg.Training(options), lgg.TestOn(g))
	}
	trained, fresh := checkKept(t, train), check.Must(train(keptwork.Off(t.Context())))
	checkWhole(t, untimed(trained), untimed(fresh))
	posteriors := checkAsOutside(t, func(ctx context.Context) (graph.Matrix, error) {
		return trained.Posteriors(ctx, g)
	})
	checkWhole(t, posteriors, check.Must(fresh.Posteriors(keptwork.Off(t.Context()), g)))

	path := filepath.Join(t.TempDir(), "gcn.json")
	check.OK(t, trained.Save(path))
	checkAsOutside(t, func(ctx context.Context) (*gnn.Classifier, error) { return lgg.LoadClassifier(ctx, path) })

	slow := check.Must(gnn.Open("go", ""))
	other, _ := inCell(t, func(ctx context.Context) (lgg.Trained, error) { return train(gnn.On(ctx, slow)) })
	check.Equal(t, "backend", other.Training.Backend, "go")

	heldOut := []graph.Edge{{U: 0, V: g.Neighbors(0)[0]}}
	linker := checkKept(t, func(ctx context.Context) (*gnn.Linker, error) {
		return gnn.TrainLinker(ctx, gnn.GCN{}, g, heldOut, nil, options, src)
	})
	imputer := checkKept(t, func(ctx context.Context) (*gnn.Imputer, error) {
		return gnn.TrainImputer(ctx, gnn.GCN{}, g, options, src)
	})
	for v := range 2 {
		checkAsOutside(t, func(ctx context.Context) ([]float64, error) {
			return linker.Scores(ctx, g, []graph.Edge{{U: int32(v), V: 9}})
		})
		checkAsOutside(t, func(ctx context.Context) (graph.Matrix, error) { return imputer.Impute(ctx, g, []int{v}) })
	}
}

func TestTrainingOnATypedGraphIsKeptWhole(t *testing.T) {
	startKernel(t)
	g, brief := testgraph.Market(40, 1), lgg.Training(gnn.Options{Epochs: 3})
	trained := checkKept(t, func(ctx context.Context) (lgg.Trained, error) {
		return lgg.Train(ctx, g, gnn.RGCN{}, brief)
	})
	checkAsOutside(t, func(ctx context.Context) (graph.Matrix, error) { return trained.Posteriors(ctx, g) })
	ratings := edge.Column{Relation: "ratings", Name: "rating"}
	for _, task := range []edge.Task{ratings, edge.Future{Relation: "ratings"}} {
		checkKept(t, func(ctx context.Context) (lgg.TrainedOnEdges, error) {
			return lgg.TrainEdges(ctx, g, task, brief)
		})
	}
}

// untimed leaves out what differs between any two trainings.
func untimed(t lgg.Trained) lgg.Trained {
	t.Classifier = new(*t.Classifier)
	t.Training.Times, t.Training.Prepare, t.Training.Compiled = nil, 0, 0
	return t
}

func TestSlowStatisticsAreKeptWhateverTheNodesHold(t *testing.T) {
	type call = func(context.Context, *graph.Graph) (any, error)
	g, full := testgraph.Planted(300, 1), stats.Options{Set: stats.Full}
	ofEdges := []call{
		func(ctx context.Context, g *graph.Graph) (any, error) { return stats.Betweenness(ctx, g) },
		func(ctx context.Context, g *graph.Graph) (any, error) { return stats.Closeness(ctx, g) },
		func(ctx context.Context, g *graph.Graph) (any, error) { return stats.PageRank(ctx, g) },
		func(ctx context.Context, g *graph.Graph) (any, error) { return stats.EigenvectorCentrality(ctx, g) },
		func(ctx context.Context, g *graph.Graph) (any, error) { return stats.Diameter(ctx, g) },
		func(ctx context.Context, g *graph.Graph) (any, error) { return stats.CountTriangles(ctx, g) },
		func(ctx context.Context, g *graph.Graph) (any, error) { return stats.CountKTriangles(ctx, g, 2) },
		func(ctx context.Context, g *graph.Graph) (any, error) { return stats.MeanOrbits(ctx, g) },
		func(ctx context.Context, g *graph.Graph) (any, error) { return full.Distributions(ctx, g) },
	}
	for k := range 2 {
		src, sources := random.Seed(uint64(k)), []int32{int32(k)}
		ofEdges = append(ofEdges,
			func(ctx context.Context, g *graph.Graph) (any, error) { return stats.Communities(ctx, g, src) },
			func(ctx context.Context, g *graph.Graph) (any, error) { return stats.CountCliques(ctx, g, 3+k) },
			func(ctx context.Context, g *graph.Graph) (any, error) { return stats.BetweennessFrom(ctx, g, sources) },
			func(ctx context.Context, g *graph.Graph) (any, error) { return stats.ShortestPaths(ctx, g, sources) })
	}
	startKernel(t)
	renamed, cut := g.Skeleton().WithName("other"), g.WithoutEdges(graph.Edge{U: 0, V: g.Neighbors(0)[0]})
	for _, statistic := range ofEdges {
		for _, h := range []*graph.Graph{g, cut, renamed} {
			got, worked := inCell(t, func(ctx context.Context) (any, error) { return statistic(ctx, h) })
			checkWhole(t, got, check.Must(statistic(keptwork.Off(t.Context()), h)))
			check.Equal(t, "worked again", worked && h == renamed, false)
		}
	}
	for _, h := range []*graph.Graph{g, renamed} {
		for _, o := range []stats.Options{full, {Set: stats.Full, Sources: 9}, {Sources: 9, Random: random.Seed(2)}} {
			checkAsOutside(t, func(ctx context.Context) ([]result.Measurement, error) { return o.Summary(ctx, h) })
		}
	}
}

func TestTheKeptStatisticsOfARelationSeeItsDirectionsAndTimes(t *testing.T) {
	startKernel(t)
	folder := t.TempDir()
	for _, rows := range []string{"a,b,1\nb,c,2\nc,a,3\n", "a,b,1\nb,c,2\na,c,3\n", "a,b,1\nb,c,4\na,c,3\n"} {
		path := writeText(t, filepath.Join(folder, "mail.csv"), "from,to,step\n"+rows)
		g := check.Must(lgg.Load(t.Context(), path, lgg.Directed(), lgg.Time("step")))
		checkAsOutside(t, func(ctx context.Context) (stats.RelationSummary, error) {
			return check.Must(stats.Of(g, "")).Describe(ctx, stats.Options{})
		})
	}
}

func TestAKeptReportIsWholeAndSeesItsFiles(t *testing.T) {
	startKernel(t)
	original, folder := club(t, 300, unedited), filepath.Join(t.TempDir(), "copy")+"/"
	made := check.Must(lgg.Generate(t.Context(), original, mosaic.Mosaic{}, lgg.Seed(1)))
	check.OK(t, lgg.SaveStandIn(t.Context(), made, original, folder))
	synthetic := check.Must(lgg.LoadStandIn(t.Context(), folder, original))
	e := lgg.Evaluation{Aspects: []result.Aspect{result.Fidelity, result.Privacy}}
	evaluate := func(ctx context.Context) (*report.Report, error) { return lgg.Evaluate(ctx, original, synthetic, e) }
	check.Equal(t, "verdict", checkAsOutside(t, evaluate).Verdict, report.NoneFound)
	writeText(t, folder+".spare", string(check.Must(os.ReadFile(original.Files().Paths[0]))))
	check.Equal(t, "verdict", checkAsOutside(t, evaluate).Verdict, report.Leak)
}

func TestAReleaseInAKernelGoesThroughItsLedger(t *testing.T) {
	folder := startKernel(t)
	t.Setenv("LGG_HOME", t.TempDir())
	g := testgraph.Planted(600, 1).WithPublic(true)
	var digests []string
	for _, name := range []string{"first", "second"} {
		ledger := check.Must(dp.PracticeLedger(t.Context(), name, dp.Guarantee{Unit: dp.Edge, Epsilon: 10}))
		inCell(t, func(ctx context.Context) (dp.Answer, error) {
			return lgg.Release(ctx, g, dp.Triangles(), 1, lgg.ChargedTo(ledger))
		})
		released, _ := inCell(t, func(ctx context.Context) (*graph.Graph, error) {
			return lgg.Generate(ctx, g, private.PrivGraph{Epsilon: 1}, lgg.ChargedTo(ledger))
		})
		digests = append(digests, released.Digest())
		check.Equal(t, "charges", len(check.Must(ledger.Statement()).Releases), 2)
	}
	check.Equal(t, "the same noise in both", digests[0] == digests[1], false)
	check.Equal(t, "entries", len(check.Must(os.ReadDir(folder))), 0)
}

func TestAnExperimentInAKernelTimesRealWork(t *testing.T) {
	folder := startKernel(t)
	e := lgg.Experiment{Aspects: []result.Aspect{result.Fidelity}, Seeds: []uint64{1}, Store: t.TempDir()}
	e = e.On(testgraph.Planted(600, 1), mosaic.Mosaic{})
	inCell(t, func(ctx context.Context) (any, error) { return lgg.Bench(ctx, e) })
	for _, entry := range check.Must(os.ReadDir(folder)) {
		check.Equal(t, "no more than a digest", check.Must(entry.Info()).Size() < 100, true)
	}
}
