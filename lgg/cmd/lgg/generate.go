package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/random"
)

func generateCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "generate METHOD GRAPH -o OUT", Short: "Fit a generator to a graph and save a stand-in", Args: operands(2, 2)}
	in, out := newInput(cmd), newPrinter(cmd)
	to := newDestination(cmd)
	seed := cmd.Flags().Uint64("seed", lgg.DefaultSeed, "the seed of every random choice")
	nodes := cmd.Flags().Int("nodes", 0, "the stand-in's size (default: the graph's)")
	options := cmd.Flags().StringArray("set", nil, "a generator's `option=value`; lgg list generators names them")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("nodes") && *nodes < 1 {
			return fmt.Errorf("--nodes must be at least 1, not %d", *nodes)
		}
		generator, err := lgg.Generator(args[0], *options...)
		if err != nil {
			return err
		}
		if err := to.check(args[1], in.options.Nodes); err != nil {
			return err
		}
		g, err := in.load(cmd.Context(), args[1])
		if err != nil {
			return err
		}
		standIn, timing, err := gen.Generate(cmd.Context(), generator, g, *nodes, random.Seed(*seed))
		if err != nil {
			return err
		}
		if err := to.save(cmd.Context(), standIn); err != nil {
			return err
		}
		return out.print(object{
			"method": generator.Name(), "output": to.Path, "nodes": standIn.NumNodes(), "edges": standIn.NumEdges(),
			"fit_seconds": timing.Fit.Seconds(), "sample_seconds": timing.Sample.Seconds(), "guarantee": standIn.Origin().Guarantee,
		}, fmt.Sprintf("%v\nFitted in %.3f s, sampled in %.3f s, saved as %s\n%s",
			standIn, timing.Fit.Seconds(), timing.Sample.Seconds(), to.Path, standIn.Origin().Guarantee))
	}
	return cmd
}
