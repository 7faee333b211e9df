package graphio

// The layout of Platonov et al.'s heterophilous graphs, which is also the one
// that lgg writes: edges, node_features, node_labels and masks. lgg adds
// edge_weights, node_ids, class_names, its schema, and for the i-th column of the
// node table column_i and perhaps column_i_missing.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// maskNames are in the order of the roles, from graph.Train.
var maskNames = []string{"train_masks", "val_masks", "test_masks"}

// schema returns nil if lgg did not write the archive.
func (z *npz) schema() (*schema, error) {
	if !z.has(schemaKey) {
		return nil, nil
	}
	text := strings.Join(z.strings(schemaKey), "")
	if z.err != nil {
		return nil, z.err
	}
	return parseSchema(text)
}

func (z *npz) edgeLayout(s *schema, options Options) (*draft, error) {
	d := &draft{features: z.matrix("node_features"), labels: z.labels("node_labels"), ids: z.ids("node_ids")}
	if z.has("edge_weights") && options.Weight != "none" {
		d.weights = z.reals("edge_weights")
	}
	var declared int64
	if d.describe(s); s != nil {
		declared = s.Nodes
	}
	edges := z.array("edges")
	if z.err != nil {
		return nil, z.err
	}
	ends, err := edges.integers()
	if err != nil {
		return nil, err
	}
	if len(ends) > 0 && (len(edges.shape) != 2 || edges.shape[1] != 2) {
		return nil, fmt.Errorf("edges has the shape %v, and should have a row of two nodes for each edge", edges.shape)
	}
	described := max(d.features.Rows, len(d.labels.Of), len(d.ids))
	n := max(int64(described), declared)
	if n == 0 && len(ends) > 0 {
		n, d.source = slices.Max(ends)+1, graph.FromEdges
	}
	if err := cmp.Or(d.declareNodes(n, max(described, len(ends))), d.addPairs("the array edges", ends)); err != nil {
		return nil, err
	}
	if d.ids != nil && len(d.ids) != d.n {
		return nil, fmt.Errorf("there are %d ids for %d nodes", len(d.ids), d.n)
	}
	return d, cmp.Or(z.readColumns(d), z.readMasks(d, options.Split))
}

func (z *npz) readColumns(d *draft) error {
	for i := 0; d.schema != nil && i < len(d.schema.Columns); i++ {
		name := "column_" + strconv.Itoa(i)
		cells, missing := z.strings(name), make([]int64, d.n)
		if z.has(name + "_missing") {
			missing = z.integers(name + "_missing")
		}
		if z.err != nil || len(cells) != d.n || len(missing) != d.n {
			return cmp.Or(z.err, fmt.Errorf("%s should have a value for each of the %d nodes", name, d.n))
		}
		for v := range cells {
			if missing[v] != 0 {
				cells[v] = ""
			}
		}
		d.columns = append(d.columns, rawColumn{name: d.schema.Columns[i].Name, cells: cells})
	}
	return nil
}

func (z *npz) readMasks(d *draft, which int) error {
	if !z.has(maskNames[0]) || d.n == 0 {
		return nil
	}
	masks := [][]int64{z.integers(maskNames[0]), z.integers(maskNames[1]), z.integers(maskNames[2])}
	if err := cmp.Or(z.err, d.chooseSplit(which, len(masks[0])/d.n)); err != nil {
		return err
	}
	for i, mask := range masks {
		if len(mask)%d.n != 0 || len(mask) != len(masks[0]) {
			return fmt.Errorf("%s has %d entries, and should have %d for each split", maskNames[i], len(mask), d.n)
		}
		for v, member := range mask[which*d.n:][:d.n] {
			if member == 0 {
				continue
			}
			if err := d.assign(int64(v), graph.Train+graph.Role(i)); err != nil {
				return err
			}
		}
	}
	return nil
}
