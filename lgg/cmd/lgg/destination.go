package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// A destination saves the graph that a command makes.
type destination struct{ graphio.Destination }

func newDestination(cmd *cobra.Command) *destination {
	d := &destination{}
	cmd.Flags().StringVarP(&d.Path, "output", "o", "",
		"the `path` to write: a folder, or a file ending in .npz, .graphml, .mtx, .csv, .tsv or .parquet")
	cmd.Flags().StringVar(&d.Tables, "tables", "",
		"the `format` of a folder's tables: csv, tsv or parquet (default csv)")
	return d
}

// check refuses, before any work, to save a graph nowhere, in no known format or over an input.
func (d *destination) check(inputs ...string) error {
	if d.Path == "" {
		return errors.New("say where to save the graph with -o")
	}
	extension := cmp.Or(d.Tables, "csv")
	edges, nodes := filepath.Join(d.Path, "edges."+extension), filepath.Join(d.Path, "nodes."+extension)
	for _, output := range []string{d.Path, edges, nodes} {
		if err := refuseToOverwrite(output, inputs...); err != nil {
			return err
		}
	}
	return d.Check()
}

func refuseToOverwrite(output string, inputs ...string) error {
	for _, input := range inputs {
		to, missingOutput := os.Stat(output)
		from, missingInput := os.Stat(input)
		if missingOutput == nil && missingInput == nil && os.SameFile(to, from) {
			return fmt.Errorf("%s is an input, and would be overwritten; choose another name", output)
		}
	}
	return nil
}

// save writes the graph, and tells the user what the format could not hold.
func (d *destination) save(ctx context.Context, g *graph.Graph) error {
	notes, err := d.Write(ctx, g)
	progress.Notices(ctx, "", notes)
	return err
}
