package main

import (
	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func statsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "stats GRAPH", Short: "Compute a graph's statistics", Args: operands(1, 1)}
	in, out := newInput(cmd), newPrinter(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		g, err := in.load(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		summary, err := stats.Summary(cmd.Context(), g)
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
