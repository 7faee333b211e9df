package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/home"
	"github.com/lgg-go/lggbench/lgg/internal/jupyter"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// kernelCommand is what the kernelspecs run.
func kernelCommand() *cobra.Command {
	return &cobra.Command{
		Use: "kernel CONNECTION_FILE", Hidden: true, Args: operands(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			dir := home.Dir(filepath.Dir(filepath.Dir(self))) // Whatever Jupyter started it, it is bin/lgg there.
			if err := os.Setenv("LGG_HOME", string(dir)); err != nil {
				return err
			}
			var refusal error
			if os.Getenv("LGG_DEVICE") == "cuda" {
				if _, refusal = gnn.Backend(cmd.Context()); refusal != nil {
					progress.Notice(cmd.Context(), "lgg: "+refusal.Error())
				}
			}
			return jupyter.BecomeKernel(dir, args[0], refusal)
		},
	}
}
