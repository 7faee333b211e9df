package graphio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// dotOpening matches the head of a graph, after any comments.
const dotOpening = `(?i)^\s*((//.*\n|#.*\n|(?s:/\*.*?\*/))\s*)*(strict\s+)?(di)?graph(\s+[^\s{"]+|\s*"[^"]*")?\s*\{`

// readDOT reads Graphviz's language. The nodes' attributes are the node table, but for those that
// only say how to draw them. An edge to a subgraph is an edge to each of its nodes, and ports are ignored.
func readDOT(ctx context.Context, in input, options Options) (*draft, error) {
	r := &dotReader{attributed: newAttributed(options), dotLexer: dotLexer{ctx: ctx, rest: in.text, line: 1}}
	r.advance()
	r.accept("strict")
	r.directed = r.accept("digraph")
	if !r.directed && !r.accept("graph") {
		r.fail(errors.New("a DOT file starts with graph or digraph" + edgeListHint))
	}
	if r.token.isID {
		r.takeID()
	}
	r.readBlock(dotDefaults{}, 0)
	r.accept(";")
	if r.is("strict") || r.is("graph") || r.is("digraph") {
		r.fail(errors.New("a second graph starts here, and lgg works on one"))
	} else if !r.is("") {
		r.failFor("the end")
	}
	if r.err != nil {
		return nil, r.err
	}
	return r.finish(ctx)
}

type dotReader struct {
	*attributed
	dotLexer
	mentions []int32 // The nodes that the open statements have named.
}

type dotValue struct{ name, text string }

// dotDefaults are the attributes that a block gives to the nodes and the edges that it goes on to make.
type dotDefaults struct{ node, edge []dotValue }

// maxDOTDefaults bounds the defaults that are in force at once.
const maxDOTDefaults = 100

// dotDrawing are the attributes that say how to draw a node or an edge.
var dotDrawing = strings.Fields(`URL arrowhead arrowsize arrowtail color colorscheme constraint dir distortion
	fillcolor fixedsize fontcolor fontname fontsize gradientangle head_lp headport height href image imagescale
	labelloc lp margin minlen nojustify ordering orientation penwidth peripheries pin pos rects regular shape
	shapefile sides skew style tail_lp tailport tooltip width xlp _draw_ _hdraw_ _ldraw_ _tdraw_`)

// readBlock reads statements in braces, inside so many others.
func (r *dotReader) readBlock(defaults dotDefaults, depth int) {
	if depth > maxNesting {
		r.fail(errNesting)
	}
	r.expect("{")
	for r.err == nil && !r.accept("}") {
		switch {
		case r.accept(";"):
		case r.accept("graph"):
			r.readValues()
		case r.accept("node"):
			defaults.node = r.readDefaults(defaults.node)
		case r.accept("edge"):
			defaults.edge = r.readDefaults(defaults.edge)
		default:
			r.readStatement(defaults, depth)
		}
		if depth == 0 {
			r.mentions = r.mentions[:0]
		}
	}
}

// readValues reads any lists of attributes in brackets, less those that only draw.
func (r *dotReader) readValues() (values []dotValue) {
	for r.accept("[") {
		for r.err == nil && !r.accept("]") {
			value := dotValue{r.takeID(), "true"}
			if r.accept("=") {
				value.text = r.takeID()
			}
			if value.text == `\N` { // It stands for the node's name.
				value.text = ""
			}
			if !slices.Contains(dotDrawing, value.name) || value.name == r.options.Weight {
				values = append(values, value)
			}
			_ = r.accept(",") || r.accept(";")
		}
	}
	return values
}

// readDefaults returns earlier defaults as a list of attributes changes them.
func (r *dotReader) readDefaults(earlier []dotValue) []dotValue {
	values := r.readValues()
	defaults := slices.Clone(earlier)
	for _, value := range values {
		switch i := slices.IndexFunc(defaults, func(old dotValue) bool { return old.name == value.name }); {
		case i >= 0:
			defaults[i] = value
		case len(defaults) == maxDOTDefaults:
			r.fail(fmt.Errorf("the default attributes are %w of %d", ErrLimit, maxDOTDefaults))
			return nil
		default:
			defaults = append(defaults, value)
		}
	}
	return defaults
}

// readStatement reads an attribute of the graph, or nodes and subgraphs with any edges between them.
func (r *dotReader) readStatement(defaults dotDefaults, depth int) {
	line, isBlock := r.line, !r.token.isID
	bounds := []int{len(r.mentions)} // Of each end's mentions.
	for more := true; more; more = r.accept("--") || r.accept("->") {
		r.readEnd(defaults, depth)
		bounds = append(bounds, len(r.mentions))
	}
	values := r.readValues()
	if len(bounds) > 2 {
		r.readEdges(bounds, slices.Concat(defaults.edge, values), line)
		return
	}
	for i := bounds[0]; i < len(r.mentions) && !isBlock && r.err == nil; i++ {
		v := r.mentions[i]
		r.lines[v] = cmp.Or(r.lines[v], line)
		r.setValues(v, values)
	}
}

// readEnd reads a subgraph or a list of nodes, or passes over an attribute of the graph.
func (r *dotReader) readEnd(defaults dotDefaults, depth int) {
	if r.accept("subgraph") && r.token.isID {
		r.takeID()
		if !r.is("{") {
			r.failFor("the subgraph's nodes in braces")
		}
	}
	if r.is("{") {
		r.readBlock(defaults, depth+1)
		return
	}
	for more := true; more; more = r.accept(",") {
		id := r.takeID()
		if r.accept("=") {
			r.takeID()
			return
		}
		for r.accept(":") {
			r.takeID()
		}
		if id == "" {
			r.fail(errors.New("a node has no id"))
		}
		known := r.n
		r.mentions = append(r.mentions, r.node(id))
		if r.n > known {
			r.setValues(int32(known), defaults.node)
		}
	}
}

func (r *dotReader) setValues(v int32, values []dotValue) {
	r.fail(r.ctx.Err())
	r.fail(r.checkRoom(float64(len(r.mentions))))
	for _, value := range values {
		if value.text != "" || r.named[value.name] != nil {
			r.attribute(value.name).set(v, "", value.text) // DOT has no types, so the values decide.
		}
	}
}

// readEdges joins each node of one end to each of the next.
func (r *dotReader) readEdges(bounds []int, values []dotValue, line int) {
	weights := map[*attribute]dotValue{} // The last value for each that could be the weight.
	for _, value := range values {
		r.edgeNames[value.name] = true
		if weight := r.weightNamed(value.name); weight != nil {
			weights[weight] = value
		}
	}
	if !r.options.keepsRows() {
		values = slices.Collect(maps.Values(weights))
	}
	end := func(i int) []int32 {
		nodes := r.mentions[bounds[i]:bounds[i+1]]
		if len(nodes) > 1 {
			nodes = slices.Compact(slices.Sorted(slices.Values(nodes)))
		}
		return nodes
	}
	for i := 1; i+1 < len(bounds); i++ {
		sources, targets := end(i-1), end(i)
		r.fail(r.checkRoom(float64(len(sources)) * float64(len(targets)) * float64(max(1, len(values)))))
		for _, u := range sources {
			for j := 0; j < len(targets) && r.err == nil; j++ {
				for _, value := range values {
					r.setOnNextEdge(value.name, value.text)
				}
				r.joinNodes(u, targets[j], line)
				r.fail(r.ctx.Err())
			}
		}
	}
}
