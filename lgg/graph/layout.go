package graph

// A Layout is how the table of a node set or a relation lay in its file, so that it can be written back alike.
// It is zero for one that had no file. No computation depends on it.
type Layout struct {
	File    TableFile `json:"file,omitzero"`
	Columns []string  `json:"columns,omitempty"` // All of them in their order, with the ends and the links.
}
