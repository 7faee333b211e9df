package main

import (
	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// workerCommand is the child process in which an experiment runs a generator.
func workerCommand() *cobra.Command {
	return &cobra.Command{
		Use: "worker JOB", Hidden: true, Args: operands(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			silent := progress.With(cmd.Context(), nil) // The parent reads standard error only for the cause of a crash.
			reply, err := bench.Serve(silent, args[0], lgg.Generator)
			if err == nil {
				_, err = cmd.OutOrStdout().Write(reply)
			}
			return err
		},
	}
}
