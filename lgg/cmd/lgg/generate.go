package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/seeds"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A generation is one run of lgg generate.
type generation struct {
	in       *input
	to       *destination
	out      *printer
	flags    *termFlags
	nodes    int
	settings []string

	savedModel, modelPath string // The files of a model to read, and to write.

	method    string
	generator gen.Generator // Nil if the model was given by hand.
	original  *graph.Graph  // Likewise.
	model     gen.Model
}

func generateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate METHOD [GRAPH] -o OUT",
		Short: "Save a stand-in for a graph, or a graph drawn from parameters of your own",
		Args:  operands(1, 2),
	}
	g := &generation{in: newInput(cmd), to: newDestination(cmd), out: newPrinter(cmd)}
	g.flags = newTermFlags(cmd, "the seed of every random choice (default: a fresh one, or 1 for a public dataset); "+
		"with an ε it makes a simulation")
	cmd.Flags().IntVar(&g.nodes, "nodes", 0, "the stand-in's size (default: the graph's)")
	cmd.Flags().StringArrayVar(&g.settings, "set", nil, "a generator's `option=value`, or without a graph a parameter of its model; lgg list generators names them")
	cmd.Flags().StringVar(&g.modelPath, "save-model", "", "also write the fitted model to a `file`, from which --model draws more")
	cmd.Flags().StringVar(&g.savedModel, "model", "", "draw from the model in a `file`, in place of fitting a GRAPH")
	shardText := cmd.Flags().String("shard", "0/1", "write only shard `i/k` of trilliong's edges, for i from 0 to k-1")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("nodes") && g.nodes < 1 {
			return fmt.Errorf("--nodes must be at least 1, not %d", g.nodes)
		}
		shard, err := gen.ParseShard(*shardText)
		if err != nil {
			return err
		}
		defaults, _ := lgg.ByHand(args[0]) // Preparing reports an unknown name.
		_, canStream := defaults.(gen.Streamer)
		streams := canStream && g.to.Streams()
		if cmd.Flags().Changed("shard") && !streams {
			return errors.New("--shard needs trilliong, and an output that ends in .csv or .tsv, or in those and .gz")
		}
		if err := g.prepare(cmd.Context(), args[0], args[1:]); err != nil {
			return err
		}
		if err := g.checkModelPath(); err != nil {
			return err
		}
		if mechanism, ok := g.generator.(private.Mechanism); ok {
			return g.runPrivate(cmd.Context(), mechanism)
		}
		if err := g.flags.checkUnused(); err != nil {
			return err
		}
		if streams {
			return g.stream(cmd.Context(), shard)
		}
		return suggestStream(g.save(cmd.Context()), canStream)
	}
	return cmd
}

// suggestStream adds the way out to a refusal for want of memory, if the method has one.
func suggestStream(err error, canStream bool) error {
	if canStream && errors.Is(err, sys.ErrNoMemory) {
		return fmt.Errorf("%w; its edges alone can stream to a file that ends in .csv", err)
	}
	return err
}

func (g *generation) prepare(ctx context.Context, method string, sources []string) error {
	if generator, err := lgg.Generator(method); err == nil {
		method = generator.Name() // In full, if it was given short.
	}
	switch g.method = method; {
	case g.savedModel != "":
		return g.prepareSaved(ctx, len(sources) > 0)
	case len(sources) == 0:
		return g.prepareByHand()
	}
	return g.prepareToFit(ctx, sources[0])
}

func (g *generation) prepareByHand() (err error) {
	if g.model, err = lgg.ByHand(g.method, g.settings...); err != nil {
		return err
	}
	if g.nodes == 0 {
		return errors.New("name a GRAPH to fit, or give the size of one to draw with --nodes")
	}
	if g.in.options != (graphio.Options{}) {
		return errors.New("a flag says how to read a GRAPH, but none is named")
	}
	return g.to.check()
}

func (g *generation) prepareToFit(ctx context.Context, source string) (err error) {
	if g.generator, err = lgg.Generator(g.method, g.settings...); err != nil {
		if _, problem := lgg.ByHand(g.method, g.settings...); problem == nil {
			return fmt.Errorf("%w, or name no GRAPH to set the model's parameters", err)
		}
		return err
	}
	if protector, ok := g.generator.(gen.Protector); ok {
		if _, err := protector.Protection(); err != nil {
			return fmt.Errorf("%s: %w", g.generator.Name(), err)
		}
	}
	if err := g.to.check(source, g.in.options.NodeTable); err != nil {
		return err
	}
	if g.original, err = g.in.load(ctx, source); err != nil {
		return err
	}
	g.to.Like = g.original.Files()
	return g.to.Check()
}

func (g *generation) seed(ctx context.Context, public bool) uint64 {
	return seeds.Choose(ctx, g.flags.givenSeed(), public)
}

// save makes the graph in memory, and then writes it.
func (g *generation) save(ctx context.Context) (err error) {
	var made *graph.Graph
	var timing gen.Timing
	if start := time.Now(); g.generator == nil {
		made, err = lgg.Sample(ctx, g.model, g.nodes, lgg.Seed(g.seed(ctx, g.savedModel == "")))
		timing.Sample = time.Since(start)
	} else {
		src := random.Seed(g.seed(ctx, g.original.Public()))
		made, timing, err = gen.Generate(ctx, g.savingIfAsked(), g.original, g.nodes, src)
	}
	if err != nil {
		return err
	}
	if g.original != nil && g.original.Table().Columns != nil && made.Table().Columns == nil {
		g.notify(ctx, []string{"The stand-in has no node table; Mosaic and the classical generators make one."})
	}
	return g.write(ctx, made, timing)
}

func (g *generation) write(ctx context.Context, made *graph.Graph, timing gen.Timing) error {
	g.nodes = made.NumNodes()
	g.notify(ctx, made.Notes())
	if err := g.to.save(ctx, made); err != nil {
		return err
	}
	return g.report(made.String(), made.NumEdges(), timing, made.Origin().Guarantee)
}

// stream writes the edges as they are drawn, so its time to sample includes the writing. They
// come from a few parameters, and shards must agree, so the usual seed serves for any graph.
func (g *generation) stream(ctx context.Context, shard gen.Shard) (err error) {
	seed := lgg.Seed(g.seed(ctx, true))
	var timing gen.Timing
	if start := time.Now(); g.generator != nil {
		if g.model, err = lgg.Fit(ctx, g.original, g.generator, seed); err != nil {
			return err
		}
		timing.Fit, g.nodes = time.Since(start), cmp.Or(g.nodes, g.original.NumNodes())
	}
	start := time.Now()
	tally, err := lgg.Stream(ctx, g.model, g.nodes, shard, g.to.Path, seed)
	if err != nil {
		return err
	}
	timing.Sample = time.Since(start)
	return g.reportStream(ctx, shard, tally, timing, gen.NoGuarantee)
}

func (g *generation) reportStream(ctx context.Context, shard gen.Shard, tally gen.Tally, timing gen.Timing, guarantee string) error {
	g.notify(ctx, append(tally.Notes(), "A stream holds edges alone, and no isolated node, label or feature; a folder, .npz and .graphml hold all."))
	summary := fmt.Sprintf("%s: %d nodes, %d edges", g.method, g.nodes, tally.Edges)
	if shard.Count > 1 {
		summary += fmt.Sprintf(" in shard %d/%d", shard.Index, shard.Count)
	}
	return g.report(summary, tally.Edges, timing, guarantee)
}

func (g *generation) notify(ctx context.Context, notes []string) {
	for _, note := range notes {
		progress.Notice(ctx, g.method+": "+note)
	}
}

func (g *generation) report(summary string, edges int, timing gen.Timing, guarantee string) error {
	text := fmt.Sprintf("%s\nSampled in %.3f s, saved as %s", summary, timing.Sample.Seconds(), g.to.Path)
	if g.savedModel != "" {
		text += "\n" + guarantee
	} else if g.generator != nil {
		text = fmt.Sprintf("%s\nFitted in %.3f s, sampled in %.3f s, saved as %s\n%s", summary, timing.Fit.Seconds(), timing.Sample.Seconds(), g.to.Path, guarantee)
	}
	return g.out.print(object{
		"method": g.method, "output": g.to.Path, "nodes": g.nodes, "edges": edges,
		"fit_seconds": timing.Fit.Seconds(), "sample_seconds": timing.Sample.Seconds(), "guarantee": guarantee,
	}, text)
}
