package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
)

func trainCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "train MODEL GRAPH", Short: "Train a node classifier and test it", Args: operands(2, 2)}
	in, out := newInput(cmd), newPrinter(cmd)
	seed := cmd.Flags().Uint64("seed", lgg.DefaultSeed, "the seed of every random choice")
	assignments := cmd.Flags().StringArray("set", nil, "an `option=value` such as hidden=16; lgg list models names them")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		model, err := lgg.Model(args[0])
		if err != nil {
			return err
		}
		options, err := settings.With(gnn.Options{}, *assignments)
		if err != nil {
			return err
		}
		g, err := in.load(cmd.Context(), args[1])
		if err != nil {
			return err
		}
		trained, err := lgg.Train(cmd.Context(), g, model, lgg.Seed(*seed), lgg.Training(options))
		if err != nil {
			return fmt.Errorf("training on %s: %w", g.Name(), err)
		}
		t := trained.Training
		perEpoch, validation := t.Run.Seconds()/float64(len(t.Epochs)), t.Epochs[t.Best].ValidationScore
		values := object{
			"model": model.Name(), "backend": t.Backend, "epochs": len(t.Epochs), "best_epoch": t.Best,
			"validation_accuracy": validation, "seconds_per_epoch": perEpoch, "compile_seconds": t.Compile.Seconds(),
		}
		values.setValue("test_accuracy", trained.TestAccuracy)
		test := trained.TestAccuracy.String()
		if accuracy, ok := trained.TestAccuracy.Float(); ok {
			test = fmt.Sprintf("%.1f%%", 100*accuracy)
		}
		return out.print(values, fmt.Sprintf("Test accuracy %s, with %.1f%% in validation at epoch %d of %d\n%.4f s an epoch and %.1f s to compile, on %s",
			test, 100*validation, t.Best, len(t.Epochs), perEpoch, t.Compile.Seconds(), t.Backend))
	}
	return cmd
}
