package main

import (
	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func statsCommand() *cobra.Command {
	cmd := newCommand("stats GRAPH", 1, 1, "Compute a graph's statistics")
	in, out, options := newInput(cmd), newPrinter(cmd), stats.Options{Set: stats.Full}
	cmd.Flags().BoolVar(&options.Exact, "exact", false, "estimate nothing, however long that takes")
	cmd.Flags().IntVar(&options.Sources, "sources", 0, "estimate the statistics of paths from so many random nodes")
	seed := cmd.Flags().Uint64("seed", lgg.DefaultSeed, "seed of the samples behind estimates")
	core := cmd.Flags().Bool("core", false, "only the 13 statistics of LGGBench's Table 4")
	paper := cmd.Flags().Bool("paper", false, "those 13 as the paper names and computes them, faults included")
	cmd.MarkFlagsMutuallyExclusive("core", "paper")
	cmd.MarkFlagsMutuallyExclusive("exact", "sources")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		g, err := in.load(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		options.Random = random.Seed(*seed)
		switch {
		case *core:
			options.Set = stats.Core
		case *paper:
			options.Set = stats.Paper
		}
		summary, err := options.Summary(cmd.Context(), g)
		if err != nil {
			return err
		}
		values := object{}
		for _, m := range summary {
			values.setValue(m.Metric.Key, m.Value)
		}
		return out.print(values, figure.Measurements(summary).String())
	}
	return cmd
}
