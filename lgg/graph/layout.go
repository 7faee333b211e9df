package graph

// A Layout is how the table of a node set or a relation lay in its file, so that it can be written back alike.
// It is zero for one that had no file. No computation depends on it.
type Layout struct {
	File    TableFile `json:"file,omitzero"`
	Columns []string  `json:"columns,omitempty"` // All of them in their order, with the ends and the links.
	// Headless says that the file has no row with the columns' names.
	Headless bool `json:"headless,omitempty"`
	// Parts are the files of a table that had several, in order. File has the first one's name.
	Parts []LayoutPart `json:"parts,omitempty"`
	// Dropped names the columns that the schema said to drop. Their cells were never kept.
	Dropped []string `json:"dropped,omitempty"`
	// Unlabeled is what the file has in place of a missing label, such as -1.
	Unlabeled string `json:"unlabeled,omitempty"`
	// Arrays names the NumPy files with a node set's "features", "labels", "train", "validation" and "test".
	Arrays map[string]string `json:"arrays,omitempty"`
	// Sparse lists those of them that hold one of SciPy's matrices, or numbers of rows in place of a mask.
	Sparse []string `json:"sparse,omitempty"`
}

// A LayoutPart is one of a table's several files.
type LayoutPart struct {
	Name string `json:"name"` // Without folders.
	Rows int    `json:"rows"`
}
