package graph

import (
	"cmp"
	"slices"
	"strings"
)

// provenance is where a graph came from. A snapshot holds it as JSON, so its fields are exported and keep their names.
type provenance struct {
	Name       string
	Origin     Origin
	NodeSource NodeSource
	Public     bool
	Notes      []string
	Files      Files
}

// subset drops what describes only the whole graph.
func (p provenance) subset() provenance {
	p.Notes, p.Files = nil, Files{}
	return p
}

// A NodeSource says how a graph came by its set of nodes, which decides what a private release may do with it.
type NodeSource string

// The sources of nodes.
const (
	// Declared nodes were listed apart from the edges: by a node table, a header or a call of [New].
	Declared NodeSource = ""
	// FromEdges nodes are those that an edge list names. To remove a node's last edge removes
	// the node, so their number is as secret as the edges are.
	FromEdges NodeSource = "edges"
	// PartlyDeclared nodes are those of a list, and others that only the edges name.
	PartlyDeclared NodeSource = "list and edges"
	// Selected nodes were picked from a larger graph by following its edges, as a component or an
	// ego network is. One edge of that graph can bring in any number of them.
	Selected NodeSource = "search"
	// Projected nodes are one side of a two-mode relation. One of its rows can make any number of their edges.
	Projected NodeSource = "projection"
)

// NodeSource says how the graph came by its nodes. Those of a public graph count as declared.
func (g *Graph) NodeSource() NodeSource {
	if g.provenance.Public {
		return Declared
	}
	return g.provenance.NodeSource
}

// WithNodeSource records how the graph came by its nodes. Copies, edits and subgraphs keep that.
func (g *Graph) WithNodeSource(source NodeSource) *Graph {
	h := *g
	h.provenance.NodeSource = source
	return &h
}

// Public reports whether the graph holds no secret: it is a named dataset, a literal of [Parse], or
// a part of one, perhaps with other edges. Any other graph is taken to be its user's own, and private,
// and so is one that is given labels, features or a table. A snapshot keeps the mark, so that a child
// process sees what its parent does. No file that package graphio reads or writes has it.
func (g *Graph) Public() bool { return g.provenance.Public }

// WithPublic says whether the graph holds no secret. Private methods take a public
// graph without a ledger or with a seed, and publish its labels and features.
func (g *Graph) WithPublic(public bool) *Graph {
	h := *g
	h.provenance.Public = public
	return &h
}

// takeAsPrivate is for a new copy that has been given data from outside.
func (g *Graph) takeAsPrivate() {
	g.provenance.NodeSource = g.NodeSource()
	g.provenance.Public = false
}

// An Origin says how a synthetic graph was made. It is zero for a real one.
type Origin struct {
	Method    string `json:"method"`
	Guarantee string `json:"guarantee"` // What the method promises about privacy, in words.
	Seeded    bool   `json:"seeded"`    // Whether a seed determined every random choice.
}

// NotPrivate opens the guarantee of a graph that a private method made in a simulation or for practice.
const NotPrivate = "NOT PRIVATE"

// Simulated reports whether a private method made the graph, and its guarantee does not hold.
func (o Origin) Simulated() bool { return strings.HasPrefix(o.Guarantee, NotPrivate) }

// Released reports whether the graph claims to be a real release. Only a ledger can confirm that.
func (o Origin) Released() bool { return o.Method != "" && !o.Seeded && !o.Simulated() }

// PublicFiles is in the guarantee of a private method's graph that has its original's files. Ledgers hold it, so
// it may not change.
const PublicFiles = "Only the names of the files and of their columns, the separators, and what the schema " +
	"or the options declare are taken as public."

// KeepsFiles reports whether the graph's own [Files] and [Layout] are those of its original, and may be shown.
func (o Origin) KeepsFiles() bool { return strings.Contains(o.Guarantee, PublicFiles) }

// Origin says how the graph was made.
func (g *Graph) Origin() Origin { return g.provenance.Origin }

// WithOrigin records how the graph was made.
func (g *Graph) WithOrigin(origin Origin) *Graph {
	h := *g
	h.provenance.Origin = origin
	return &h
}

// Name returns what tables and figures call the graph.
func (g *Graph) Name() string { return cmp.Or(g.provenance.Name, "graph") }

// WithName renames the graph.
func (g *Graph) WithName(name string) *Graph {
	h := *g
	h.provenance.Name = name
	return &h
}

// Notes returns what was merged, dropped or assumed in making the graph, a sentence each.
func (g *Graph) Notes() []string { return g.provenance.Notes }

// WithNotes adds to the notes.
func (g *Graph) WithNotes(notes ...string) *Graph {
	h := *g
	h.provenance.Notes = slices.Concat(g.provenance.Notes, notes)
	return &h
}

// Files describes the files that a graph was read from, so that a synthetic
// graph can be written in the same layout. It is zero for one that was not read.
type Files struct {
	Paths []string `json:"-"` // Absolute: the file, folder or archive, and any node table.
	// Options are those of package graphio with which the paths were read. A snapshot does not keep them.
	Options any `json:"-"`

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

	Style *FileStyle `json:"style,omitempty"` // Nil for the default.
}

// Files says where the graph, or the one that it was made from by its With methods, was read.
func (g *Graph) Files() Files { return g.provenance.Files }

// WithFiles records where the graph was read.
func (g *Graph) WithFiles(files Files) *Graph {
	h := *g
	h.provenance.Files = files
	return &h
}
