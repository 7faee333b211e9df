package lgg_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Some of these would have a private graph fitted or sampled under the seed that everyone knows.
func TestAJobWhoseFieldsDoNotGoTogetherIsRefusedBeforeAnyWork(t *testing.T) {
	public := testgraph.Planted(100, 1).WithPublic(true)
	own := testgraph.Own(public)
	model := check.Must(lgg.Fit(t.Context(), own, mosaic.Mosaic{}))
	path := filepath.Join(t.TempDir(), "model.json")
	emit := func([]graph.Edge) error { return nil }
	for cause, jobs := range map[string][]gen.Job{
		"or a model alone": {
			{},
			{Generator: gen.SBM{}},
			{Generator: private.TopM{Epsilon: 1}},
			{Model: model, Original: public, Nodes: 50},
			{Generator: gen.SBM{}, Original: own, Model: model},
		},
		"can return or save a model": {
			{Generator: mosaic.Mosaic{}, Original: own, Emit: emit, ModelPath: path},
			{Generator: mosaic.Mosaic{}, Original: own, Emit: emit, FitOnly: true},
			{Model: model, Nodes: 50, ModelPath: path},
			{Model: model, FitOnly: true},
		},
		"can have a shard": {{Model: model, Nodes: 50, Shard: gen.Shard{Index: 1, Count: 4}}},
	} {
		for _, job := range jobs {
			check.Fails(t, check.Err(lgg.Run(t.Context(), job)), cause)
			check.Fails(t, check.Err(gen.Run(t.Context(), job, random.Seed(1))), cause)
		}
	}
	check.Is(t, check.Err(os.Stat(path)), fs.ErrNotExist)
}
