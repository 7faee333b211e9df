//go:build !lgg_without_gomlx

package lgg

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/report"
	"github.com/lgg-go/lggbench/lgg/result"
)

// An Evaluation says how [Evaluate] should judge. Its zero value does all that a finished synthetic graph allows.
type Evaluation struct {
	Aspects []result.Aspect // By default all four.
	// Generator is the one that made the synthetic graph, with its options. With it, the
	// attacks that need a hold-out are run too, as in [Bench], and its costs are measured.
	Generator gen.Generator
	Models    []gnn.Model // By default an MLP, SGC and a GCN, or for typed graphs metapath SGC and an R-GCN.
	Seed      uint64      // Of the models and controls; by default [DefaultSeed]. No verdict depends on it.
	Ledger    *dp.Ledger  // In which to look for the synthetic graph's release; by default the original's.
	Worker    string      // As in an [Experiment].
}

// Evaluate judges any synthetic copy of a graph, ours or another tool's. To judge what will be
// handed over, read that back with [LoadStandIn]: the report then carries the files' digests.
func Evaluate(ctx context.Context, original, synthetic *graph.Graph, e Evaluation) (_ *report.Report, err error) {
	e.Aspects = orDefault(e.Aspects, result.Aspects())
	e.Seed = cmp.Or(e.Seed, DefaultSeed)
	request := report.Request{Original: original, Synthetic: synthetic, Aspects: e.Aspects, Generator: e.Generator}
	if err := request.Check(); err != nil {
		return nil, err
	}
	if made := synthetic.Origin().Method; e.Generator != nil && made != "" && made != e.Generator.Name() {
		return nil, fmt.Errorf("the synthetic graph was made by %s, and not by %s",
			prose.Quote(made), e.Generator.Name())
	}
	request.Models = orDefault(e.Models, []gnn.Model{gnn.MLP{}, gnn.SGC{}, gnn.GCN{}})
	if original.Typed() && (synthetic.Typed() || len(original.NodeSets()) > 1) {
		request.Models = orDefault(e.Models, utility.TypedModels())
	}
	// The report checks a data sheet that lies beside a release.
	if request.Release, err = private.Find(ctx, e.Ledger, original, synthetic, sharing.SheetName); err != nil {
		return nil, err
	}
	if request.Refitted, err = e.refit(ctx, original); err != nil {
		return nil, err
	}
	return request.Judge(ctx, random.Seed(e.Seed))
}

// refit measures the generator afresh, in the aspects that need it.
// A private one is shown only what a release from the original would read.
// The seed is fixed, as in package leak, so that nobody can try seeds until a leak goes away.
func (e Evaluation) refit(ctx context.Context, original *graph.Graph) (_ result.Rows, err error) {
	aspects := slices.DeleteFunc(slices.Clone(e.Aspects), func(a result.Aspect) bool {
		return a != result.Privacy && a != result.Scalability
	})
	if e.Generator == nil || len(aspects) == 0 {
		return nil, nil
	}
	switch generator := e.Generator.(type) {
	case private.Mechanism:
		original, err = private.Input(generator, original)
	case private.PrivHRG:
		original, err = generator.Input(ctx, original)
	}
	if err != nil {
		return nil, err
	}
	experiment := Experiment{Aspects: aspects, Seeds: []uint64{DefaultSeed}, Worker: e.Worker, attacksOnly: true}
	outcome, err := Bench(ctx, experiment.On(original, e.Generator))
	return outcome.Rows, err
}
