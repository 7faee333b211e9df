package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg/internal/install"
	"github.com/lgg-go/lggbench/lgg/internal/kernel"
	"github.com/lgg-go/lggbench/lgg/internal/owned"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/notebooks"
)

func runCommand() *cobra.Command {
	cmd := newCommand("run [NOTEBOOK...]", 0, math.MaxInt,
		"Set up what is missing, execute notebooks (by default the tour) and save them as HTML")
	cmd.Long = `Set up what is missing, execute notebooks and save each as .ipynb and HTML.

A NOTEBOOK is a file, whose cells run in its folder, or the name of one that ships
with lgg, whose cells run in the working folder. The default is the tour.

With --param profile=paper the default is 41-dpgraph and 40-lggbench, which make
every table and figure of the two papers, and go on where they were stopped.`
	assignments := cmd.Flags().StringArray("param", nil,
		"a notebook's parameter as `name=value`, such as graph=amazon-photo")
	output := cmd.Flags().StringP("output", "o", "", "the `folder` to write to (default: output in lgg's own folder)")
	var force bool
	addForceFlag(cmd, &force)
	cuda := cmd.Flags().Bool("cuda", false, "use the CUDA kernel")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		chosen, err := findNotebooks(args, *assignments)
		if err != nil {
			return err
		}
		params, err := parseParams(*assignments, chosen)
		if err != nil {
			return err
		}
		folder, err := outputFolder(*output)
		if err != nil {
			return err
		}
		if force { // The cells' own calls inherit it.
			defer os.Setenv(owned.ForceVariable, os.Getenv(owned.ForceVariable))
			if err := os.Setenv(owned.ForceVariable, "1"); err != nil {
				return err
			}
		}
		if err := checkOutputs(folder, chosen, args); err != nil {
			return err
		}
		defer sys.Adopt(kernel.Mark)()
		dir, err := ensureKernel(cmd.Context(), install.Jupyter)
		if err != nil {
			return err
		}
		device := cmp.Or(os.Getenv("LGG_DEVICE"), "cpu")
		if *cuda {
			device = "cuda"
		} else if device != "cpu" && device != "cuda" {
			return prose.Unknown("LGG_DEVICE", device, []string{"cpu", "cuda"})
		}
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
		// This is for a notebook that saves files.
		if params["output"], err = filepath.Abs(cmp.Or(params["output"], folder)); err != nil {
			return err
		}
		for _, n := range chosen {
			executed, err := install.Execute(cmd.Context(), dir, n, device, params)
			if err != nil {
				return fmt.Errorf("%s: %w", n.Name, err)
			}
			if err := save(cmd, filepath.Join(folder, n.Name), executed); err != nil {
				return err
			}
		}
		return nil
	}
	return cmd
}

// outputFolder returns the folder that is given, or else the one in lgg's own.
func outputFolder(given string) (string, error) {
	if given != "" {
		return given, nil
	}
	home, err := sys.FindHome()
	return home.Join("output"), err
}

// checkOutputs refuses, before any notebook runs, to save one over an input or a user's file.
func checkOutputs(folder string, chosen []install.Notebook, inputs []string) error {
	for _, n := range chosen {
		for _, extension := range []string{".ipynb", ".html"} {
			file := owned.Lone{Path: filepath.Join(folder, n.Name+extension), Inputs: inputs}
			if err := file.Check(); err != nil {
				return err
			}
		}
	}
	return nil
}

// save writes an executed notebook and says where, or returns its failure.
func save(cmd *cobra.Command, stem string, executed install.Executed) error {
	if err := owned.WriteBytes(stem+".ipynb", 0o600, []byte(executed.Notebook)); err != nil {
		return err
	}
	if err := owned.WriteBytes(stem+".html", 0o600, []byte(executed.HTML)); err != nil {
		return err
	}
	if executed.Failure != nil {
		return fmt.Errorf("%s: %w (all output is in %s.html)", filepath.Base(stem), executed.Failure, stem)
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), stem+".html")
	return err
}

// findNotebooks returns those that are named. The default is the tour or, under
// the paper profile, the notebooks of both papers, the quicker first.
func findNotebooks(args, assignments []string) ([]install.Notebook, error) {
	if len(args) > 0 {
		return readNotebooks(args, func(path string) ([]byte, error) { return sys.ReadJSON(path, 0) })
	}
	if slices.Contains(assignments, "profile=paper") {
		return readNotebooks([]string{"41-dpgraph.ipynb", "40-lggbench.ipynb"}, notebooks.Files.ReadFile)
	}
	return readNotebooks([]string{notebooks.Tour}, notebooks.Files.ReadFile)
}

// readNotebooks takes a name that read does not find for that of a notebook that ships with lgg.
func readNotebooks(args []string, read func(string) ([]byte, error)) ([]install.Notebook, error) {
	var found []install.Notebook
	for _, arg := range args {
		n := install.Notebook{Name: strings.TrimSuffix(filepath.Base(arg), ".ipynb"), Folder: filepath.Dir(arg)}
		var err error
		if n.Contents, err = read(arg); errors.Is(err, fs.ErrNotExist) && n.Folder == "." {
			if n.Contents, err = notebooks.Files.ReadFile(n.Name + ".ipynb"); err != nil {
				shipped, _ := fs.Glob(notebooks.Files, "*")
				err = prose.Unknown("notebook", arg, shipped)
			}
		}
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(found, func(other install.Notebook) bool { return other.Name == n.Name }) {
			return nil, fmt.Errorf("two notebooks are called %s, and one's output would replace the other's", n.Name)
		}
		found = append(found, n)
	}
	return found, nil
}

// parseParams checks that some notebook reads each parameter. A value that is
// the path of a file is made absolute, since cells may run in another folder.
func parseParams(assignments []string, chosen []install.Notebook) (map[string]string, error) {
	known := []string{"profile"} // A notebook that does not read it has only one.
	for _, n := range chosen {
		names, err := n.Params()
		if err != nil {
			return nil, err
		}
		known = append(known, names...)
	}
	slices.Sort(known)
	params := map[string]string{}
	for _, assignment := range assignments {
		name, value, found := strings.Cut(assignment, "=")
		if !found {
			return nil, fmt.Errorf("--param %s should be name=value", prose.Quote(assignment))
		}
		if !slices.Contains(known, name) {
			return nil, prose.Unknown("parameter", name, slices.Compact(known))
		}
		profiles := []string{"quick", "paper"}
		if name == "profile" && !slices.Contains(profiles, value) {
			return nil, prose.Unknown("profile", value, profiles)
		}
		if _, err := os.Stat(value); err == nil && strings.ContainsAny(value, "./") {
			if value, err = filepath.Abs(value); err != nil {
				return nil, err
			}
		}
		params[name] = value
	}
	return params, nil
}
