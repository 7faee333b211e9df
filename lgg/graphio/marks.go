package graphio

// Formats with no room for a schema still say that a graph is a simulation. MatrixMarket, which
// gives a number of nodes, also says if they were not declared.

import (
	"regexp"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

const (
	// simulationMark heads an empty column of an edge table, and is a comment in MatrixMarket.
	simulationMark = graph.NotPrivate + ": a simulation"
	// simulationFile lies in a folder, and gives the whole statement.
	simulationFile = "NOT-PRIVATE.txt"
	// sourceComment comes before a MatrixMarket file's source of nodes.
	sourceComment = "% lgg took the nodes from: "
)

// markedSimulation is the origin of a graph whose file has the mark and says no more.
var markedSimulation = graph.Origin{Method: "simulation", Guarantee: simulationMark + ".", Seeded: true}

// withMarkColumn adds the mark to an edge table, if its graph is a simulation.
func withMarkColumn(columns []table.Column, origin graph.Origin) []table.Column {
	if !origin.Simulated() {
		return columns
	}
	blank := table.Column{Name: simulationMark, Kind: table.Integer}
	return append(columns, blank.Rows(slices.Repeat([]int{-1}, columns[0].Len())))
}

// markComments returns the comment lines for a MatrixMarket file.
func markComments(g *graph.Graph) (lines string) {
	if g.Origin().Simulated() {
		lines += "% " + simulationMark + "\n"
	}
	if g.NodeSource() != graph.Declared {
		lines += sourceComment + string(g.NodeSource()) + "\n"
	}
	return lines
}

var markComment = regexp.MustCompile(`(?m)^(?:% ` + simulationMark + `|` + sourceComment + `([a-z ]+))`)

// readMarkComments reads what markComments wrote at the head of a file.
func (d *draft) readMarkComments(text string) {
	for _, match := range markComment.FindAllStringSubmatch(text[:min(len(text), 1024)], -1) {
		if match[1] == "" {
			d.origin = markedSimulation
		} else {
			d.source = graph.NodeSource(match[1])
		}
	}
}
