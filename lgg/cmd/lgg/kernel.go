package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/install"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// kernelCommand is what the kernelspecs run.
func kernelCommand() *cobra.Command {
	kernel := &cobra.Command{
		Use: "kernel CONNECTION_FILE", Hidden: true, Args: operands(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := sys.FindKernelHome()
			if err != nil {
				return err
			}
			var refusal error
			if os.Getenv("LGG_DEVICE") == "cuda" {
				if _, refusal = gnn.Backend(cmd.Context()); refusal != nil {
					progress.Notice(cmd.Context(), "lgg: "+refusal.Error())
				}
			}
			return install.BecomeKernel(dir, args[0], refusal)
		},
	}
	kernel.AddCommand(cacheCommand())
	return kernel
}

// cacheCommand is the go command's build cache in a shared installation.
func cacheCommand() *cobra.Command {
	return &cobra.Command{
		Use: "cache", Args: operands(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := sys.FindHome()
			if err != nil {
				return err
			}
			return install.BuildCache(dir).Serve(cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
