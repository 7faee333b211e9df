package main

import (
	"context"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg/internal/home"
	"github.com/lgg-go/lggbench/lgg/internal/jupyter"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/setup"
)

func setupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "setup", Short: "Install JupyterLab, the kernel and XLA into lgg's own folder", Args: operands(0, 0)}
	out := newPrinter(cmd)
	cuda := cmd.Flags().Bool("cuda", false, "also install XLA's CUDA plugin and NVIDIA's libraries (several GB)")
	register := cmd.Flags().Bool("register", false, "add the kernels to your own Jupyter, and install no JupyterLab")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		parts := []setup.Part{setup.Gopls}
		if !*register {
			parts = append(parts, setup.Jupyter)
		}
		if *cuda {
			parts = append(parts, setup.CUDAPlugin)
		}
		dir, err := ensureKernel(cmd.Context(), parts...)
		if err != nil {
			return err
		}
		if *register {
			folder, err := jupyter.Register(dir)
			if err != nil {
				return err
			}
			progress.Notice(cmd.Context(), "Registered the kernels in "+folder)
		}
		report := examine(cmd.Context(), dir)
		return out.print(report, report.String())
	}
	return cmd
}

// ensureKernel installs all that the kernel needs, and further parts.
func ensureKernel(ctx context.Context, further ...setup.Part) (home.Dir, error) {
	dir, err := home.Find()
	if err != nil {
		return "", err
	}
	if _, err := setup.Go(ctx); err != nil {
		return "", err
	}
	parts := []setup.Part{setup.Gonb, setup.Goimports, setup.Library()}
	if _, err := setup.CCompiler(ctx); err != nil {
		progress.Notice(ctx, "Networks will use the slow pure-Go backend: "+err.Error()+".")
	} else if runtime.GOOS == "linux" { // OpenXLA publishes the plugin for no other system.
		parts = append(parts, setup.CPUPlugin)
	}
	// Cells may run in another folder, where a relative path would mean something else.
	for _, name := range []string{"LGG_HOME", "LGG_DATA"} {
		if err := makeAbsolute(name); err != nil {
			return "", err
		}
	}
	return dir, setup.Ensure(ctx, dir, append(parts, further...)...)
}

func makeAbsolute(variable string) error {
	if os.Getenv(variable) == "" {
		return nil
	}
	path, err := filepath.Abs(os.Getenv(variable))
	if err != nil {
		return err
	}
	return os.Setenv(variable, path)
}
