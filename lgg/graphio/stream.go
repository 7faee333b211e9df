package graphio

import (
	"bufio"
	"context"
	"fmt"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// Streams reports whether [Destination.Stream] can write to d: a .csv or .tsv file, gzipped or not.
func (d Destination) Streams() bool {
	name, _ := d.format()
	return tableSeparators[name] != "" && !d.isFolder()
}

// Stream saves, as an edge table, the edges that produce hands to write, without
// holding them. An error from produce stops it, and the file appears whole or not at all.
// As in [Destination.Write], the edges' origin decides where they may go and whether the table is marked.
func (d Destination) Stream(
	ctx context.Context, origin graph.Origin, produce func(write func([]graph.Edge) error) error,
) error {
	name, err := d.format()
	if err != nil {
		return err
	}
	if !d.Streams() {
		return fmt.Errorf("%s: edges stream only to a file that ends in .csv or .tsv, or in those and .gz", d.Path)
	}
	if err := d.checkNotMixed(ctx, origin); err != nil {
		return err
	}
	separator := tableSeparators[name]
	header, ending := "source"+separator+"target", "\n"
	if origin.Simulated() {
		header += separator + simulationMark
		ending = separator + ending
	}
	return writeFiles(ctx, outputFile{d.Path, func(w *bufio.Writer) error {
		fmt.Fprintln(w, header) // The writer repeats its first error.
		var text []byte
		return produce(func(edges []graph.Edge) error {
			text = text[:0]
			for _, e := range edges {
				text = append(strconv.AppendInt(text, int64(e.U), 10), separator[0])
				text = append(strconv.AppendInt(text, int64(e.V), 10), ending...)
			}
			_, err := w.Write(text)
			return err
		})
	}})
}
