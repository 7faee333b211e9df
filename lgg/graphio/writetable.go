package graphio

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// WriteTable saves columns as a .csv, .tsv or .parquet file, as [Destination.Write] saves a graph's tables.
// If they describe a simulation, the file is marked. It may not lie in the folder of a private release.
func (d Destination) WriteTable(ctx context.Context, columns []table.Column, simulated bool) error {
	name, unknown := d.format()
	if unknown != nil || d.isFolder() || !slices.Contains(tableFormats, name) {
		return fmt.Errorf("%s: the name of a table should end in .csv, .tsv or .parquet", d.Path)
	}
	if len(columns) == 0 {
		return fmt.Errorf("%s: the table has no columns", d.Path)
	}
	if err := d.checkLone(); err != nil {
		return err
	}
	if originIn(ctx, filepath.Dir(d.Path)).Released() {
		return fmt.Errorf("%s would be published with the private release in its folder; write it elsewhere", d.Path)
	}
	if simulated {
		columns = withMarkColumn(slices.Clip(columns), markedSimulation)
	}
	return d.lone().Write(0o666, tableOutput(ctx, d.Path, tableSeparators[name], columns).Fill)
}

// NodeTable returns g's node table, after columns for any ids, labels and split that it lacks, as a folder's
// nodes.csv has them. Features are left out.
func NodeTable(g *graph.Graph) table.Table {
	columns, s := flatten(g, withIDs|withLabels)
	return table.Table{Columns: columns, ID: s.ID, Label: s.Label, Split: s.Split}
}
