package lgg

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/report"
	"github.com/lgg-go/lggbench/lgg/result"
)

// An Evaluation says how [Evaluate] should judge. Its zero value does all that a finished stand-in allows.
type Evaluation struct {
	Aspects []result.Aspect // By default all four.
	// Generator is the one that made the stand-in, with its options. With it, the
	// attacks that need a hold-out are run too, as in [Bench], and its costs are measured.
	Generator gen.Generator
	Models    []gnn.Model // By default an MLP, SGC and a GCN.
	Seed      uint64      // By default [DefaultSeed].
	Ledger    *dp.Ledger  // In which to look for the stand-in's release; by default the original's.
	Worker    string      // As in an [Experiment].
}

// Evaluate judges any stand-in for a graph, ours or another tool's. To judge what will be
// handed over, read that back with [LoadStandIn]: the report then carries the files' digests.
func Evaluate(ctx context.Context, original, standIn *graph.Graph, e Evaluation) (_ *report.Report, err error) {
	q := report.Request{Original: original, StandIn: standIn, Aspects: orDefault(e.Aspects, result.Aspects())}
	refit := Experiment{Seeds: []uint64{cmp.Or(e.Seed, DefaultSeed)}, Worker: e.Worker}.On(original, e.Generator)
	for _, aspect := range q.Aspects {
		if err := checkAspect(aspect); err != nil {
			return nil, err
		} else if aspect == result.Privacy || aspect == result.Scalability {
			refit.Aspects = append(refit.Aspects, aspect)
		}
	}
	for _, model := range orDefault(e.Models, []gnn.Model{gnn.MLP{}, gnn.SGC{}, gnn.GCN{}}) {
		q.Models = append(q.Models, utility.Transfer{Model: model})
	}
	if made := standIn.Origin().Method; e.Generator != nil && made != "" && made != e.Generator.Name() {
		return nil, fmt.Errorf("the stand-in was made by %s, and not by %s", prose.Quote(made), e.Generator.Name())
	}
	if first := original.Origin(); (first.Released() || first.Simulated()) && standIn.Origin().Method == "" {
		return nil, fmt.Errorf("the original was made by %s, and the stand-in by no generator; give the real graph first",
			prose.Quote(first.Method))
	}
	if q.Release, err = private.Find(ctx, e.Ledger, original, standIn); err != nil {
		return nil, err
	}
	if e.Generator != nil && refit.Aspects != nil {
		if q.Refitted, err = e.refitted(ctx, refit); err != nil {
			return nil, err
		}
	}
	return q.Judge(ctx, random.Seed(refit.Seeds[0]))
}

// refitted measures the generator afresh. A private one is shown only what a release from the original would read.
func (e Evaluation) refitted(ctx context.Context, refit Experiment) (result.Rows, error) {
	if mechanism, ok := e.Generator.(private.Mechanism); ok {
		input, err := private.Input(mechanism, refit.Graphs[0])
		if err != nil {
			return nil, err
		}
		refit = refit.On(input, mechanism)
	}
	outcome, err := Bench(ctx, refit)
	return outcome.Rows, err
}

// SaveStandIn is [Save] for a stand-in. In a folder it gets the original's files and columns: see [graphio.Destination].
func SaveStandIn(ctx context.Context, standIn, original *graph.Graph, path string) error {
	return save(ctx, standIn, graphio.Destination{Path: path, Like: original.Files()})
}

// LoadStandIn is [Load] for a stand-in. If it has the original's columns of ids, labels and edges' ends, they are used alike.
func LoadStandIn(ctx context.Context, source string, original *graph.Graph, options ...LoadOption) (g *graph.Graph, err error) {
	given := loadOptions(options)
	sameNodes := given
	sameNodes.ID, sameNodes.Label = cmp.Or(given.ID, original.Table().ID), cmp.Or(given.Label, original.Table().Label)
	sameEdges := sameNodes
	if files := original.Files(); files.Header != nil && given.Source == "" {
		sameEdges.Source, sameEdges.Target = files.Header[files.Ends[0]], files.Header[files.Ends[1]]
	}
	for _, options := range slices.Compact([]graphio.Options{sameEdges, sameNodes, given}) {
		if g, err = dataset.Open(ctx, source, options); err == nil {
			break
		}
	}
	return g, err
}
