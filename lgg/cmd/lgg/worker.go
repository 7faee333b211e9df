package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench"
	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// workerCommand is the child process in which an experiment runs generators.
func workerCommand() *cobra.Command {
	return &cobra.Command{
		Use: "worker DEVICE", Hidden: true, Args: operands(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := os.Setenv("LGG_DEVICE", args[0]); err != nil {
				return err
			}
			// Linux signals a parent's death once for each of its threads. A second signal must not cut the clearing up
			// short.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM)
			// The parent reads standard error only for the cause of a crash.
			silent := progress.With(cmd.Context(), nil)
			return bench.Serve(silent, cmd.InOrStdin(), cmd.OutOrStdout(), lggbench.Digest(), lgg.Generator)
		},
	}
}
