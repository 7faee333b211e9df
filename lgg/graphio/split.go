package graphio

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// roleNames are the values of a column that holds a split, in the order of the roles.
var roleNames = []string{"", "train", "validation", "test"}

// chooseSplit checks that a file with so many splits has the one asked for.
func (d *draft) chooseSplit(which, splits int) error {
	if which < 0 || which >= splits {
		return fmt.Errorf("there is no split %d: the file holds %d, counted from 0", which, splits)
	}
	if splits > 1 {
		d.note("The file has %d splits; this is number %d, counting from 0.", splits, which)
	}
	return nil
}

// setSplit takes the lists of the training, validation and test nodes.
func (d *draft) setSplit(lists ...[]int64) error {
	d.split = make([]graph.Role, d.n)
	for i, nodes := range lists {
		role := graph.Train + graph.Role(i)
		for _, v := range nodes {
			if v < 0 || v >= int64(d.n) {
				return fmt.Errorf("the split names node %d, but the nodes are 0 to %d", v, d.n-1)
			}
			if d.split[v] != graph.Unused && d.split[v] != role {
				return fmt.Errorf("node %d is in two parts of the split", v)
			}
			d.split[v] = role
		}
	}
	return nil
}

// nonzero returns the nodes that a mask selects.
func nonzero[T comparable](mask []T) (nodes []int64) {
	var zero T
	for v, member := range mask {
		if member != zero {
			nodes = append(nodes, int64(v))
		}
	}
	return nodes
}

// rolesFrom reads a split from a column, and reports whether every cell names a role.
func rolesFrom(cells []string) ([]graph.Role, bool) {
	split := make([]graph.Role, len(cells))
	for v, cell := range cells {
		name := strings.ToLower(cell)
		if name == "val" || name == "valid" {
			name = roleNames[graph.Validation]
		}
		role := slices.Index(roleNames, name)
		if role < 0 {
			return nil, false
		}
		split[v] = graph.Role(role)
	}
	return split, true
}
