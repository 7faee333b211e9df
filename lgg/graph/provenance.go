package graph

import "strings"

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
)

// NodeSource says how the graph came by its nodes. Those of a public graph count as declared.
func (g *Graph) NodeSource() NodeSource {
	if g.public {
		return Declared
	}
	return g.nodeSource
}

// WithNodeSource records how the graph came by its nodes. Copies, edits and subgraphs keep that.
func (g *Graph) WithNodeSource(source NodeSource) *Graph {
	h := *g
	h.nodeSource = source
	return &h
}

// Public reports whether the graph holds no secret: it is a named dataset, a literal of [Parse], or
// a part of one, perhaps with other edges. Any other graph is taken to be its user's own, and private,
// and so is one that is given labels, features or a table. A snapshot keeps the mark, so that a child
// process sees what its parent does. No file that package graphio reads or writes has it.
func (g *Graph) Public() bool { return g.public }

// WithPublic says whether the graph holds no secret. Private methods take a public
// graph without a ledger or with a seed, and publish its labels and features.
func (g *Graph) WithPublic(public bool) *Graph {
	h := *g
	h.public = public
	return &h
}

// takeAsPrivate is for a new copy that has been given data from outside.
func (g *Graph) takeAsPrivate() { g.nodeSource, g.public = g.NodeSource(), false }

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

// Origin says how the graph was made.
func (g *Graph) Origin() Origin { return g.origin }

// WithOrigin records how the graph was made.
func (g *Graph) WithOrigin(origin Origin) *Graph {
	h := *g
	h.origin = origin
	return &h
}
