package graph

// Files describes the files that a graph was read from, so that a synthetic
// graph can be written in the same layout. It is zero for one that was not read.
type Files struct {
	Paths []string `json:"-"` // Absolute: the file, folder or archive, and any node table.

	// The rest is set if the edges came from a table.
	Edges  TableFile `json:"edges"`
	Header []string  `json:"header,omitempty"` // Of the edges, or nil for none.
	Ends   [2]int    `json:"ends"`             // The columns with an edge's two nodes, from 0.
	Weight int       `json:"weight"`           // The column of weights, or -1.
	Nodes  TableFile `json:"nodes,omitzero"`
	Lists  string    `json:"lists,omitempty"` // The name of a JSON file that lists each node's features.
}

// A TableFile is a file with rows and columns.
type TableFile struct {
	Name      string `json:"name"`                // Without folders.
	Separator string `json:"separator,omitempty"` // Empty for Parquet.
}

// Files says where the graph, or the one that it was made from by its With methods, was read.
func (g *Graph) Files() Files { return g.provenance.Files }

// WithFiles records where the graph was read.
func (g *Graph) WithFiles(files Files) *Graph {
	h := *g
	h.provenance.Files = files
	return &h
}
