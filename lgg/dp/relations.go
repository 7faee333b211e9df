package dp

import (
	"errors"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// ErrNotCovered means that a release was refused, and nothing spent, because one row of the user's files could
// change more of the graph than the guarantee hides.
var ErrNotCovered = errors.New("the guarantee does not cover this graph")

// checkRelations accepts a typed graph of one relation, unless that links two sets. A method
// sees its skeleton, in which all rows between two nodes are one edge, so edge DP hides them all together, and
// node DP hides all the rows of a node.
// With several relations, a row with links is several edges, and a person's events are nodes of their own.
func checkRelations(g *graph.Graph) error {
	switch relations := g.Relations(); {
	case len(relations) > 1:
		return fmt.Errorf("%w: it has %d relations, in which one record or one person can be many edges and nodes. "+
			"Choose one, such as %s (--relation NAME, or Select in Go)",
			ErrNotCovered, len(relations), relations[0].Name)
	case len(relations) == 1 && relations[0].Link && relations[0].TwoMode():
		r := relations[0]
		return fmt.Errorf("%w: each row of %s is a node of its own, so to hide one of %s would not hide its rows. "+
			"Release from an edge list", ErrNotCovered, r.From, r.To)
	case g.NodeSource() == graph.Projected:
		return fmt.Errorf("%w: it is a projection, in which one row can make many edges. "+
			"Release from the two-mode graph", ErrNotCovered)
	}
	return nil
}
