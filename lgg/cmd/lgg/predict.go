package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

func predictCommand() *cobra.Command {
	cmd := newCommand("predict CLASSIFIER GRAPH", 2, 2,
		"Print, as CSV, the class that a saved classifier gives each node")
	in, out := newInput(cmd), newPrinter(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		classifier, err := lgg.LoadClassifier(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		g, err := in.load(cmd.Context(), args[1])
		if err != nil {
			return err
		}
		labels, err := classifier.Predict(cmd.Context(), g)
		if err != nil {
			return err
		}
		classes, table := map[string]string{}, figure.Table{Header: []string{"id", "class"}}
		for v, class := range labels.Of {
			if class == graph.Unlabeled { // It is of another node set.
				continue
			}
			classes[g.ID(v)] = labels.Classes[class]
			table.Rows = append(table.Rows, []figure.Cell{{Text: g.ID(v)}, {Text: labels.Classes[class]}})
		}
		csv, err := table.Render("csv")
		if err != nil {
			return err
		}
		accuracies, err := lgg.Test(cmd.Context(), classifier, g)
		if err != nil {
			return err
		}
		values := object{"classes": classes}
		text := describeAccuracies(values, classifier, accuracies, "Give the real graph for its accuracy.")
		if !out.json && accuracies.Real.Nodes+accuracies.Native.Nodes > 0 {
			progress.Notices(cmd.Context(), "", strings.Split(strings.TrimSpace(text), "\n"))
		}
		return out.print(values, string(csv))
	}
	return cmd
}
