package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/catalog"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// A generation is one run of lgg generate.
type generation struct {
	in       *input
	to       *destination
	out      *printer
	flags    *termFlags
	settings []string

	method     string
	plain      bool   // Whether to fit the skeleton alone.
	unit       string // That a private generator must hide.
	savedModel string // The file to read the model from.
	job        gen.Job

	terms     dp.Terms
	origin    graph.Origin // Of the edges, should they be streamed.
	canStream bool         // Whether the method can.
	streams   bool         // Whether this run does.
}

func generateCommand() *cobra.Command {
	cmd := newCommand("generate METHOD [GRAPH] -o OUT", 1, 2,
		"Save a synthetic copy of a graph, or a graph drawn from parameters of your own")
	g := &generation{in: newInput(cmd), to: newDestination(cmd), out: newPrinter(cmd)}
	g.flags = newTermFlags(cmd, "the seed of every random choice (default: a fresh one, or 1 for a public dataset); "+
		"with an ε it makes a simulation")
	flags := cmd.Flags()
	flags.IntVar(&g.job.Nodes, "nodes", 0, "the synthetic graph's size (default: the original's)")
	flags.Float64Var(&g.job.Scale, "scale", 0,
		"in place of --nodes, the size as a multiple of the original's; public tables keep their size")
	flags.BoolVar(&g.plain, "plain", false,
		"copy only the simple undirected graph, without directions, repeats, times or the edges' columns")
	flags.StringArrayVar(&g.settings, "set", nil,
		"a generator's `option=value`, or without a graph a parameter of its model; lgg list generators names them")
	flags.StringVar(&g.unit, "unit", "",
		"what a private generator must hide: `edge|node`; mosaic-dp can hide either (default edge)")
	flags.StringVar(&g.job.ModelPath, "save-model", "",
		"also write the fitted model to a `file`, from which --model draws more")
	flags.StringVar(&g.savedModel, "model", "", "draw from the model in a `file`, in place of fitting a GRAPH")
	shard := flags.String("shard", "0/1", "write only shard `i/k` of trilliong's edges, for i from 0 to k-1")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if flags.Changed("nodes") && g.job.Nodes < 1 {
			return fmt.Errorf("--nodes must be at least 1, not %d", g.job.Nodes)
		}
		if flags.Changed("scale") && (flags.Changed("nodes") || !(g.job.Scale > 0)) {
			return errors.New("--scale must be above 0, and takes the place of --nodes")
		}
		if g.job.Shard, err = gen.ParseShard(*shard); err != nil {
			return err
		}
		defaults, _ := catalog.ParametricModel(args[0]) // Reading the job reports an unknown name.
		_, g.canStream = defaults.(gen.Streamer)
		g.streams = g.canStream && g.to.Streams()
		if flags.Changed("shard") && !g.streams {
			return errors.New("--shard needs trilliong, and an output that ends in .csv or .tsv, or in those and .gz")
		}
		if err := g.readJob(cmd.Context(), args[0], args[1:]); err != nil {
			return err
		}
		if err := g.readTerms(cmd.Context()); err != nil {
			return err
		}
		err = g.run(cmd.Context())
		if g.canStream && errors.Is(err, sys.ErrNoMemory) {
			return fmt.Errorf("%w; its edges alone can stream to a file that ends in .csv", err)
		}
		return err
	}
	return cmd
}

// streamedFlips is the number of false edges from which NodeEdgeDP streams, if the output allows.
const streamedFlips = 1e7

// readTerms reads the flags about privacy, and sees that a release would have its destination to itself.
func (g *generation) readTerms(ctx context.Context) (err error) {
	mechanism, ok := g.job.Generator.(private.Mechanism)
	if !ok {
		g.terms.Seed = g.flags.givenSeed()
		if g.job.Generator == nil && g.savedModel == "" { // Parameters from the command line are no secret.
			g.terms.Seed = cmp.Or(g.terms.Seed, new(uint64(lgg.DefaultSeed)))
		}
		g.origin.Guarantee = gen.NoGuarantee
		if g.unit != "" {
			return errors.New("--unit needs a GRAPH and a generator that has an ε, such as mosaic-dp")
		}
		return g.flags.checkUnused(g.job.Generator)
	}
	if g.terms, err = g.flags.terms(ctx, g.job.Original); err != nil {
		return err
	}
	if g.terms.Mode() == dp.Released {
		if err := g.to.CheckForRelease(ctx); err != nil {
			return err
		}
		if g.job.ModelPath != "" && sharing.IsWithin(g.job.ModelPath, g.to.Path) {
			return fmt.Errorf("%s is for the release alone; save the model outside it", g.to.Path)
		}
	}
	if flipper, ok := mechanism.(private.NodeEdgeDP); ok {
		flips := flipper.Flips(g.job.Original.NumNodes())
		if dp.RequireNodes(g.job.Original) == nil {
			g.notify(ctx, "Expect about "+prose.Number(flips, 0)+" false edges.")
		}
		g.canStream = true
		g.streams = flips >= streamedFlips && g.to.Streams() && g.job.Nodes == 0 && !flipper.KeepIDs
	}
	g.origin, err = private.StreamOrigin(mechanism, g.terms)
	return err
}

func (g *generation) run(ctx context.Context) error {
	produce := g.save
	if g.streams {
		produce = g.stream
	}
	if err := produce(ctx); err != nil {
		return err
	}
	return noticeBalance(ctx, g.terms)
}

// options returns those of package lgg that the flags ask for.
func (g *generation) options() []lgg.Option {
	if g.unit == "" {
		return optionsFor(g.terms)
	}
	return append(optionsFor(g.terms), lgg.Protecting(dp.Unit(g.unit)))
}

// save makes the graph in memory, and then writes it.
func (g *generation) save(ctx context.Context) error {
	out, err := lgg.Run(ctx, g.job, g.options()...)
	if err != nil {
		return err
	}
	_, isPrivate := g.job.Generator.(private.Mechanism) // It has said what it leaves out.
	if !isPrivate && hasTable(g.job.Original) && !hasTable(out.Graph) {
		g.notify(ctx, "The synthetic graph has no node table; Mosaic and the classical generators make one.")
	}
	g.notify(ctx, out.Graph.Notes()...)
	if err := g.to.save(ctx, out.Graph); err != nil {
		return err
	}
	out.Nodes = out.Graph.NumNodes() // Several node sets are each rounded.
	return g.report(out, out.Graph.String(), out.Graph.NumEdges(), out.Graph.Origin())
}

func hasTable(g *graph.Graph) bool { return g != nil && g.Table().Columns != nil }

// stream writes the edges as they are drawn.
func (g *generation) stream(ctx context.Context) error {
	var out gen.Output
	err := g.to.Stream(ctx, g.origin, func(write func([]graph.Edge) error) (err error) {
		g.job.Emit = write
		out, err = lgg.Run(ctx, g.job, g.options()...)
		return err
	})
	if err != nil {
		return err
	}
	g.notify(ctx, out.Tally.Notes()...)
	g.notify(ctx,
		"A stream holds edges alone, and no isolated node, label or feature; a folder, .npz and .graphml hold all.")
	summary := fmt.Sprintf("%s: %d nodes, %d edges", g.method, out.Nodes, out.Tally.Edges)
	if shard := g.job.Shard; shard.Count > 1 {
		summary += fmt.Sprintf(" in shard %d/%d", shard.Index, shard.Count)
	}
	return g.report(out, summary, out.Tally.Edges, g.origin)
}

func (g *generation) notify(ctx context.Context, notes ...string) {
	progress.Notices(ctx, g.method+": ", notes)
}

func (g *generation) report(out gen.Output, summary string, edges int, origin graph.Origin) error {
	fit, sample := out.Timing.Fit.Seconds(), out.Timing.Sample.Seconds()
	times := fmt.Sprintf("Sampled in %.3f s", sample)
	if g.job.Generator != nil {
		times = fmt.Sprintf("Fitted in %.3f s, sampled in %.3f s", fit, sample)
	}
	text := fmt.Sprintf("%s\n%s, saved as %s", summary, times, g.to.Path)
	if g.job.Generator != nil || g.savedModel != "" {
		text += "\n" + origin.Guarantee
	}
	return g.out.print(object{
		"method": g.method, "output": g.to.Path, "nodes": out.Nodes, "edges": edges,
		"fit_seconds": fit, "sample_seconds": sample, "guarantee": origin.Guarantee,
	}, text)
}
