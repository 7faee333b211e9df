package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// streamedFlips is the number of false edges from which NodeEdgeDP streams, if the output allows.
const streamedFlips = 1e7

// runPrivate makes a release, or a simulation of one.
func (g *generation) runPrivate(ctx context.Context, mechanism private.Mechanism) error {
	terms, err := g.flags.terms(ctx, g.original)
	if err != nil {
		return err
	}
	if terms.Standing() == dp.Released {
		if err := g.to.CheckForRelease(ctx); err != nil {
			return err
		}
	}
	flipper, flips := mechanism.(private.NodeEdgeDP)
	if flips && dp.RequireNodes(g.original) == nil {
		expected := flipper.Flips(g.original.NumNodes())
		g.notify(ctx, []string{"Expect about " + prose.Number(expected, 0) + " false edges."})
	}
	switch {
	case g.modelPath != "":
		err = g.saveSimulatedModel(ctx, mechanism, terms)
	case flips && g.streamsFlips(flipper):
		err = g.streamPrivate(ctx, flipper, terms)
	default:
		err = g.savePrivate(ctx, mechanism, terms)
	}
	if err != nil {
		return suggestStream(err, flips)
	}
	return noticeBalance(ctx, terms)
}

func (g *generation) streamsFlips(m private.NodeEdgeDP) bool {
	return m.Flips(g.original.NumNodes()) >= streamedFlips && g.to.Streams() && g.nodes == 0 && !m.KeepIDs
}

func (g *generation) savePrivate(ctx context.Context, m private.Mechanism, terms dp.Terms) error {
	made, timing, err := private.Generate(ctx, m, g.original, g.nodes, terms)
	if err != nil {
		return err
	}
	return g.write(ctx, made, timing)
}

// saveSimulatedModel is savePrivate, and saves the model too.
func (g *generation) saveSimulatedModel(ctx context.Context, m private.Mechanism, terms dp.Terms) error {
	if terms.Standing() != dp.Simulated {
		return errors.New("a release is kept with its ledger, and has no model to save; --simulate makes one that is not private")
	}
	terms.Seed = cmp.Or(terms.Seed, new(random.Fresh()))
	start := time.Now()
	model, err := private.SimulateModel(ctx, m, g.original, terms)
	if err != nil {
		return err
	}
	timing := gen.Timing{Fit: time.Since(start)}
	if saver, ok := model.(gen.Saver); ok {
		if err := saver.Save(g.modelPath); err != nil {
			return err
		}
	}
	start = time.Now()
	made, err := gen.Sample(ctx, model, cmp.Or(g.nodes, gen.SizeFor(model, g.original)), random.Seed(*terms.Seed))
	if err != nil {
		return err
	}
	timing.Sample = time.Since(start)
	return g.write(ctx, made.WithName(m.Name()), timing)
}

func (g *generation) streamPrivate(ctx context.Context, m private.NodeEdgeDP, terms dp.Terms) error {
	promise, err := private.Promise(m, terms)
	if err != nil {
		return err
	}
	var tally gen.Tally
	start := time.Now()
	err = g.to.Stream(ctx, graph.Origin{Method: g.method, Guarantee: promise, Seeded: terms.Seed != nil}, func(write func([]graph.Edge) error) (err error) {
		tally, err = private.Stream(ctx, m, g.original, terms, write)
		return err
	})
	if err != nil {
		return err
	}
	g.nodes = g.original.NumNodes()
	return g.reportStream(ctx, gen.Shard{}, tally, gen.Timing{Sample: time.Since(start)}, promise)
}
