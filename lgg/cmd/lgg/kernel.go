package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/gocell"
	"github.com/lgg-go/lggbench/lgg/internal/install"
	"github.com/lgg-go/lggbench/lgg/internal/kernel"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// kernelCommand is what the kernelspecs run.
func kernelCommand() *cobra.Command {
	cmd := &cobra.Command{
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
			return kernel.Run(dir, args[0], refusal, os.Stderr)
		},
	}
	cmd.AddCommand(importsCommand(), buildCommand(), cacheCommand())
	return cmd
}

// importsCommand runs before the goimports that gonb calls.
func importsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "imports FILE", Args: operands(1, 1),
		RunE: func(_ *cobra.Command, args []string) error { return gocell.FromEnvironment().AddImports(args[0]) },
	}
}

// buildCommand runs in place of the go build that gonb calls.
func buildCommand() *cobra.Command {
	return &cobra.Command{
		Use: "build BINARY [FLAG...]", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			complaints, err := gocell.FromEnvironment().Build(cmd.Context(), args[0], args[1:]...)
			if err != nil && complaints != "" { // gonb shows all that is printed, so lgg adds no line of its own.
				fmt.Fprint(cmd.ErrOrStderr(), complaints)
				os.Exit(1)
			}
			return err
		},
	}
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
