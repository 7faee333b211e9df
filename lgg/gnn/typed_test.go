package gnn_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

func trainTyped(t *testing.T, model gnn.Model, g *graph.Graph, options gnn.Options) *gnn.Classifier {
	t.Helper()
	options.Hidden, options.Epochs, options.LearningRate = 8, 40, 0.05
	return check.Must(gnn.Train(t.Context(), model, g, options, random.Seed(1)))
}

func TestTypedModelsTransferToOtherNodesAndSurviveAFile(t *testing.T) {
	g, other := testgraph.Market(120, 1), testgraph.Market(200, 2).Shuffled(random.Seed(1))
	for name, c := range map[string]struct {
		model gnn.Model
		batch int
	}{"rgcn": {gnn.RGCN{}, 0}, "metapaths": {gnn.MetapathSGC{}, 0}, "sampled": {gnn.RGCN{}, 30}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			trained := trainTyped(t, c.model, g, gnn.Options{Batch: c.batch})
			path := filepath.Join(t.TempDir(), "m.json")
			if accuracy := check.Must(trained.Accuracy(t.Context(), other, graph.Test)); accuracy < 0.85 {
				t.Errorf("the accuracy is %v, and a user's items nearly always tell its class", accuracy)
			}
			for v, class := range check.Must(trained.Predict(t.Context(), other)).Of {
				check.Equal(t, "has a class", class != graph.Unlabeled, other.Label(v) != graph.Unlabeled)
			}
			check.OK(t, trained.Save(path))
			loaded := check.Must(gnn.Load(t.Context(), path, c.model))
			check.Equal(t, "posteriors", check.Must(loaded.Posteriors(t.Context(), other)),
				check.Must(trained.Posteriors(t.Context(), other)))
		})
	}
}

// rebuilt returns g with other sets and relations.
func rebuilt(g *graph.Graph, change func(sets []graph.NodeSet, relations []graph.Relation)) *graph.Graph {
	sets, relations := slices.Clone(g.NodeSets()), slices.Clone(g.Relations())
	change(sets, relations)
	return check.Must(g.WithRelations(sets, relations...))
}

func TestASetsColumnOfLabelsIsNoFeature(t *testing.T) {
	g := testgraph.Market(120, 1)
	trained := trainTyped(t, gnn.MetapathSGC{}, g, gnn.Options{})
	blind := rebuilt(g, func(sets []graph.NodeSet, _ []graph.Relation) {
		sets[0].Table = sets[0].Table.Without("class")
	})
	again := trainTyped(t, gnn.MetapathSGC{}, blind, gnn.Options{})
	check.Equal(t, "epochs", again.Training.Epochs, trained.Training.Epochs)
}

func TestATypedModelRefusesAGraphOfAnotherSchema(t *testing.T) {
	g := testgraph.Market(120, 1)
	trained := trainTyped(t, gnn.MetapathSGC{}, g, gnn.Options{})
	type change = func([]graph.NodeSet, []graph.Relation)
	for phrase, change := range map[string]change{
		`no relation "knows"`: func(_ []graph.NodeSet, r []graph.Relation) { r[1].Name = "likes" },
		"another direction":   func(_ []graph.NodeSet, r []graph.Relation) { r[1].Directed = true },
		`no column "style"`:   func(s []graph.NodeSet, _ []graph.Relation) { s[1].Table = s[1].Table.Without("style") },
		"negative weights":    func(_ []graph.NodeSet, r []graph.Relation) { r[0].Weight = "rating" },
		"holds the labels":    func(s []graph.NodeSet, _ []graph.Relation) { s[0].Table.Label = "age" },
	} {
		other := rebuilt(g, change)
		check.Fails(t, trained.CheckApplicable(other), phrase)
		check.Fails(t, check.Err(trained.Predict(t.Context(), other)), phrase)
	}
	check.Fails(t, check.Err(trained.Predict(t.Context(), g.Plain())), "is plain")
	labels := graph.Labels{Of: slices.Clone(g.Labels().Of), Classes: g.Labels().Classes}
	labels.Of[130] = 0
	check.Fails(t, gnn.CheckTrainableBy(gnn.RGCN{}, check.Must(g.WithLabels(labels))), "on users and items")
	check.Fails(t, check.Err(trained.Hits(t.Context(), check.Must(g.WithLabels(labels)), []int{130})), "classifies")
}

func TestOtherModelsSayThatTheySeeTheSkeletonOrRefuse(t *testing.T) {
	market := testgraph.Market(40, 1)
	check.Fails(t, check.Err(gnn.Train(t.Context(), gnn.GCN{}, market, gnn.Options{}, random.Seed(1))),
		"several node sets", "rgcn")
	g := check.Must(market.Select("knows"))
	for _, model := range []gnn.Model{gnn.SGC{}, gnn.MetapathSGC{}} {
		var heard check.Notices
		check.Must(gnn.Train(progress.With(t.Context(), &heard), model, g, gnn.Options{Epochs: 1}, random.Seed(1)))
		said := strings.Contains(heard.String(), g.SkeletonNote(gnn.Title(model)))
		check.Equal(t, "a notice from "+model.Name(), said, model.Name() == "sgc")
	}
}

// Only the direction of its rows tells a sender from a receiver, and no node has a feature.
func TestATypedModelLearnsFromDirectionsAlone(t *testing.T) {
	const n = 80
	r, labels := graph.Relation{Name: "calls", Directed: true}, graph.Labels{Classes: []string{"sender", "receiver"}}
	for v := range int32(n) {
		labels.Of = append(labels.Of, v%2)
		if v%2 == 0 {
			r.Edges = append(r.Edges, graph.Edge{U: v, V: v + 1}, graph.Edge{U: v, V: (v + 3) % n})
		}
	}
	g := check.Must(check.Must(check.Must(graph.New(n, nil)).WithLabels(labels)).WithRelations(nil, r))
	g = g.EnsureSplit(g.Shares(), random.Seed(1))
	r.Name = "the same in another file"
	other := check.Must(g.WithRelations(nil, r))
	trained := trainTyped(t, gnn.MetapathSGC{}, g, gnn.Options{})
	check.Equal(t, "accuracy", check.Must(trained.Accuracy(t.Context(), other, graph.Test)), 1)
}

// The files in testdata/version2 are never regenerated, as those of version 1 are not.
func TestClassifiersOfVersion2AnswerAsTheyDid(t *testing.T) {
	g := testgraph.Market(8, 3)
	for model, want := range map[gnn.Model][]float32{
		gnn.RGCN{}:        {0.10174, 0.89826, 0.07989, 0.92011, 0.31266, 0.68734},
		gnn.MetapathSGC{}: {0.12351, 0.87649, 0.80929, 0.19071, 0.17733, 0.82267},
	} {
		path := "testdata/version2/" + model.Name() + ".json"
		c := check.Must(gnn.Load(t.Context(), path, model))
		check.Near(t, "posteriors", check.Must(c.Posteriors(t.Context(), g)).Data[:6], want, 1e-4)
	}
}

func TestADamagedSchemaIsRefused(t *testing.T) {
	file := string(check.Must(os.ReadFile("testdata/version2/rgcn.json")))
	for old, damaged := range map[string]string{
		`"labeled":0`: `"labeled":3`, `"from":0`: `"from":-1`, `"levels":["a",`: `"levels":[`, `"rgcn"`: `"gcn"`,
	} {
		path := filepath.Join(t.TempDir(), "model.json")
		check.OK(t, os.WriteFile(path, []byte(strings.Replace(file, old, damaged, 1)), 0o666))
		check.Fails(t, check.Err(gnn.Load(t.Context(), path, gnn.RGCN{}, gnn.GCN{})), "are damaged")
	}
}

func TestARegressorFindsALineInItsOwnUnits(t *testing.T) {
	g := testgraph.Planted(200, 1)
	var numbers, shown []float64
	for _, v := range table.AllRows(g.NumNodes()) {
		numbers = append(numbers, 5000+100*float64(g.Features().Row(v)[0]))
		shown = append(shown, numbers[v])
		if g.Split()[v] == graph.Test {
			shown[v] = -1e9
		}
	}
	options := gnn.Options{Layers: 1, LearningRate: 0.05, WeightDecay: new(0.0)}
	r := check.Must(gnn.TrainRegressor(t.Context(), gnn.MLP{}, g, shown, options, random.Seed(1)))
	check.Near(t, "numbers", check.Must(r.Predict(t.Context(), g)), numbers, 1)
}
