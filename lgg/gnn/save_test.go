package gnn_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// gossip is a model such as a user would write.
type gossip struct {
	Hops int `json:"hops"`
}

func (gossip) Name() string { return "gossip" }

func (m gossip) Forward(net *gnn.Net, x gnn.Tensor) gnn.Tensor {
	for range m.Hops {
		x = net.Mean(x)
	}
	return net.Linear(x, net.Outputs)
}

func TestASavedClassifierAnswersAsBefore(t *testing.T) {
	path, other := filepath.Join(t.TempDir(), "model.json"), testgraph.Planted(60, 2)
	for _, scaling := range []gnn.Scaling{gnn.ScaleStandard, gnn.ScaleRows} {
		before := check.Must(gnn.Train(t.Context(), gossip{Hops: 2}, testgraph.Planted(60, 1),
			gnn.Options{Epochs: 5, Scaling: scaling}, random.Seed(1)))
		check.OK(t, before.Save(path))
		after := check.Must(gnn.Load(t.Context(), path, gnn.GCN{}, gossip{}))
		check.Equal(t, "posteriors", check.Must(after.Posteriors(t.Context(), other)),
			check.Must(before.Posteriors(t.Context(), other)))
		check.Equal(t, "classes", after.Classes, before.Classes)
	}
}

func TestAFileLoadsUnlessItIsDamaged(t *testing.T) {
	const file = `{"format":"lgg classifier","version":1,"model":"gossip","options":{},"classes":["low","high"],
		"feature_shift":[0,0,0,0,0,0,0,0],"feature_unit":[1,1,1,1,1,1,1,1],"shapes":[{"rows":8,"columns":2}],
		"weights":[0,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0]}`
	load := func(text string) (*gnn.Classifier, error) {
		path := filepath.Join(t.TempDir(), "model.json")
		check.OK(t, os.WriteFile(path, []byte(text), 0o666))
		return gnn.Load(t.Context(), path, gossip{})
	}
	g := testgraph.Planted(60, 1)
	for v, class := range check.Must(check.Must(load(file)).Predict(t.Context(), g)).Of {
		check.Equal(t, "high", class == 1, g.Features().Row(v)[0] > 0)
	}
	check.Fails(t, check.Err(check.Must(load(file)).Predict(t.Context(), testgraph.Parse("a-b"))),
		"trained on 8 features")
	for phrase, change := range map[string][2]string{
		"cut short":         {"]}", ""},
		"needs a newer lgg": {`"version":1`, `"version":3`},
		"no version":        {`"version":1,`, ""},
		"no scaling":        {"{},", `{"scaling":"log"},`},
		"choose from":       {"gossip", "rumour"},
		"not those that":    {"[0,1,", "["},
		"are damaged":       {"[1,1,", "[1,0,"},
		"hidden must be":    {"{},", `{"hidden":-1},`},
		`no option "speed`:  {"{},", `{},"model_options":["speed=2"],`},
	} {
		check.Fails(t, check.Err(load(strings.Replace(file, change[0], change[1], 1))), "model.json: ", phrase)
	}
}
