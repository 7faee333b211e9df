package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg/internal/install"
	"github.com/lgg-go/lggbench/lgg/internal/kernel"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/notebooks"
)

func labCommand() *cobra.Command {
	cmd := newCommand("lab [FOLDER]", 0, 1, "Set up what is missing and open JupyterLab")
	cmd.Long = `Set up what is missing and open JupyterLab on 127.0.0.1.

It opens FOLDER. The default is notebooks in a clone of lgg, and elsewhere
lgg-notebooks, which gets a copy of each shipped notebook that it lacks.`
	var options install.LabOptions
	cmd.Flags().IntVar(&options.Port, "port", 8888, "the port, or the first to try")
	cmd.Flags().BoolVar(&options.NoBrowser, "no-browser", false, "only print the address")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		folder, err := labFolder(args)
		if err != nil {
			return err
		}
		if options.Folder, err = filepath.Abs(folder); err != nil {
			return err
		}
		defer sys.Adopt(kernel.Mark)()
		dir, err := ensureKernel(cmd.Context(), install.Jupyter)
		if err != nil {
			return err
		}
		progress.Notice(cmd.Context(), "Opening "+options.Folder+" in JupyterLab. Press Ctrl-C to stop it.")
		options.Log = cmd.ErrOrStderr()
		return install.Lab(cmd.Context(), dir, options)
	}
	return cmd
}

func labFolder(args []string) (string, error) {
	if len(args) == 1 {
		_, err := os.ReadDir(args[0])
		return args[0], err
	}
	for _, folder := range []string{"notebooks", "."} {
		if _, err := os.Stat(filepath.Join(folder, notebooks.Tour)); err == nil {
			return folder, nil
		}
	}
	const folder = "lgg-notebooks"
	if err := os.MkdirAll(folder, 0o700); err != nil { // Their outputs may come to show a private graph.
		return "", err
	}
	shipped, _ := fs.Glob(notebooks.Files, "*")
	for _, name := range shipped {
		if _, err := os.Lstat(filepath.Join(folder, name)); errors.Is(err, fs.ErrNotExist) {
			contents, _ := notebooks.Files.ReadFile(name)
			if err := sys.WriteBytes(filepath.Join(folder, name), 0o666, contents); err != nil {
				return "", err
			}
		}
	}
	return folder, nil
}
