package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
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
	window := cmd.Flags().String("window", "", "the longest that a motif of three rows lasts, such as 1h or 7d")
	period := cmd.Flags().String("period", "", "list the rows of each minute, hour, day, week, month or year")
	cmd.MarkFlagsMutuallyExclusive("core", "paper")
	cmd.MarkFlagsMutuallyExclusive("exact", "sources")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.Window, err = parseWindow(*window); err != nil {
			return err
		}
		g, err := in.load(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		if *window+*period != "" && !slices.ContainsFunc(g.Relations(), graph.Relation.Timed) {
			return fmt.Errorf("--window and --period are for timed rows, and %s has no times. "+
				"Name their column with --time, or in its schema", g.Name())
		}
		options.Random = random.Seed(*seed)
		switch {
		case *core:
			options.Set = stats.Core
		case *paper:
			options.Set = stats.Paper
		}
		description, err := options.Describe(cmd.Context(), g)
		if err != nil {
			return err
		}
		var periods []figure.Table
		if *period != "" {
			if periods, err = countBy(description, stats.Period(*period)); err != nil {
				return err
			}
		}
		var texts []string
		for _, t := range append(figure.Description(description), periods...) {
			if t.Caption != "" {
				texts = append(texts, t.Caption+"\n")
			}
			texts = append(texts, t.String())
		}
		return out.print(descriptionObject(description), strings.Join(texts, "\n"))
	}
	return cmd
}
