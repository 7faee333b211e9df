package graphio

import (
	"context"
	"io/fs"
	"math"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// readReddit reads the layout in which DGL publishes Hamilton et al.'s Reddit
// graph: a SciPy matrix, and the arrays feature, label and node_types.
func readReddit(ctx context.Context, folder fs.FS, options Options) (*draft, error) {
	const edges, nodes = "reddit_graph.npz", "reddit_data.npz"
	d, err := readNPZ(ctx, input{file: file{folder, edges}}, options)
	if err != nil {
		return nil, inFile(edges, err)
	}
	z, err := openNPZ(ctx, file{folder, nodes})
	if err != nil {
		return nil, inFile(nodes, err)
	}
	d.features, d.labels = z.matrix("feature"), z.labels("label")
	for _, role := range z.integers("node_types") { // 1 to 3, as our roles are.
		d.split = append(d.split, graph.Role(min(uint64(role), math.MaxUint8)))
	}
	return d, inFile(nodes, z.err)
}
