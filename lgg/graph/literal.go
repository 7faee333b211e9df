package graph

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// Parse returns the small graph that a literal describes. Spaces or commas
// separate walks, and hyphens join the nodes of a walk: "a-b-c-a c-d e" is a
// triangle with a tail, and an isolated node. Nodes are numbered as they appear.
// A literal is an example, so the graph is [Graph.Public].
func Parse(literal string) (*Graph, error) {
	var edges []Edge
	ids := []string{}
	numbers := map[string]int32{}
	for walk := range strings.FieldsFuncSeq(literal, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		previous := ""
		for id := range strings.SplitSeq(walk, "-") {
			if id == "" || id == previous {
				return nil, fmt.Errorf("in %s, each hyphen must stand between two different nodes, as in a-b",
					prose.Quote(walk))
			}
			if _, seen := numbers[id]; !seen {
				numbers[id] = int32(len(ids))
				ids = append(ids, id)
			}
			if previous != "" {
				edges = append(edges, Edge{numbers[previous], numbers[id]})
			}
			previous = id
		}
	}
	g, err := New(len(ids), edges)
	if err != nil {
		return nil, err
	}
	return g.WithPublic(true).WithIDs(ids)
}
