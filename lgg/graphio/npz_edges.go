package graphio

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// bytesPerEdge is the memory that a file's record of an edge takes by the time that it is part of a graph.
const bytesPerEdge = 32

// edgeList reads edges whose ends are the positions of nodes in the other arrays, or are text that names them.
func (z *npz) edgeList(nodes nodeArrays, s *schema, options Options) (*draft, error) {
	d := &draft{}
	d.setSchema(s)
	ends, err := z.ends(d, options)
	if err != nil {
		return nil, err
	}
	if !ends[0].isNumeric() && nodes.ids == nil {
		if nodes.count(0) > 0 {
			return nil, fmt.Errorf("%s names its nodes, so an array node_ids must say whose each row of the others is",
				ends[0].name)
		}
		return d, d.setEdgesByID(ends)
	}
	positions, err := positionsOf(ends, nodes.ids)
	if err != nil {
		return nil, err
	}
	mentioned := int64(0)
	if len(positions) > 0 {
		mentioned = min(slices.Max(positions), math.MaxInt64-1) + 1
	}
	described := nodes.count(int(mentioned))
	n := int64(described)
	if s != nil {
		n = max(n, s.Nodes)
	}
	if name := z.find(countArrays); name != "" {
		count := z.integers(name)
		if z.err == nil && len(count) != 1 {
			z.err = fmt.Errorf("%s has %s, and lgg works on one graph", name, prose.Count(len(count), "number"))
		}
		if z.err != nil {
			return nil, z.err
		}
		n = count[0]
	}
	if n == 0 && len(positions) > 0 {
		n = mentioned
		d.source = graph.FromEdges
	}
	return d, d.setEdges(n, described, "the array "+ends[0].name, positions)
}

// ends returns two vectors of one length, and gives the draft any weights.
func (z *npz) ends(d *draft, options Options) (ends [2]*array, err error) {
	if name := z.find(edgeArrays); name == "" {
		ends = [2]*array{z.array(z.find(sourceArrays)), z.array(z.find(targetArrays))}
	} else if a := z.array(name); a != nil {
		ends, z.err = d.edgeColumns(a, options)
	}
	if z.err != nil {
		return ends, z.err
	}
	if ends[0].len() != ends[1].len() {
		return ends, fmt.Errorf("%s and %s differ in length", ends[0].name, ends[1].name)
	}
	name := z.find(weightArrays)
	if z.has(options.Weight) {
		name = options.Weight
	}
	if name == "" || options.Weight == "none" {
		z.used = append(z.used, name)
		return ends, nil
	}
	d.weights = decoded(z, name, (*array).reals)
	if z.err == nil && len(d.weights) != ends[0].len() {
		z.err = fmt.Errorf("%s has %s for %s (the option weight set to none ignores weights)", name,
			prose.Count(len(d.weights), "number"), prose.Count(ends[0].len(), "edge"))
	}
	return ends, z.err
}

// positionsOf returns each edge's two nodes in turn. Ends that are no numbers are looked up among the ids.
func positionsOf(ends [2]*array, ids []string) ([]int64, error) {
	if err := ends[0].checkRoom(16 + bytesPerEdge); err != nil {
		return nil, err
	}
	positions := make([]int64, 2*ends[0].len())
	for end, a := range ends {
		if a.isNumeric() {
			if err := a.checkWhole(); err != nil {
				return nil, err
			}
			for i := range a.len() {
				positions[2*i+end] = number[int64](a, i)
			}
			continue
		}
		numbers := make(map[string]int64, len(ids))
		for v, id := range ids {
			numbers[id] = int64(v)
		}
		names, err := a.strings()
		if err != nil {
			return nil, err
		}
		for i, id := range names {
			v, found := numbers[id]
			if !found {
				return nil, fmt.Errorf("edge %d of %s names %s, which is not among the ids", i, a.name, prose.Quote(id))
			}
			positions[2*i+end] = v
		}
	}
	return positions, nil
}

// setEdgesByID takes the ends as ids, as in an edge table, so that the nodes are those that they name.
func (d *draft) setEdgesByID(ends [2]*array) error {
	var columns [2]rawColumn
	for end, a := range ends {
		if err := a.checkWhole(); a.kind == 'f' && err != nil {
			return err
		}
		var err error
		if columns[end], err = a.column(); err != nil {
			return err
		}
	}
	var coder idCoder
	d.edges = make([]graph.Edge, 0, ends[0].len())
	for row := range ends[0].len() {
		var codes [2]int32
		for end := range columns {
			c := &columns[end]
			if c.Kind == table.Integer && c.Has(row) && uint64(c.Integers[row]) <= math.MaxInt32 {
				codes[end] = int32(c.Integers[row])
			} else if id := c.text(row); id != "" {
				codes[end] = coder.code(id)
			} else {
				return fmt.Errorf("edge %d of %s needs two nodes", row, ends[0].name)
			}
		}
		d.addEdge(codes[0], codes[1])
	}
	coder.number(d)
	return nil
}

// edgeColumns returns the ends in a matrix with a row or a column for each edge. A third number is the edge's
// weight, which the draft gets. The options source, target and weight may give other places, counting from 1.
func (d *draft) edgeColumns(a *array, options Options) (ends [2]*array, err error) {
	if a.len() == 0 {
		none := &array{dtype: dtype{kind: 'i', width: 1}, name: a.name, shape: []int{0}}
		return [2]*array{none, none}, nil
	}
	const want = "a row of two nodes for each edge, or two rows with a column for each"
	if len(a.shape) != 2 {
		return ends, a.shapeError(want)
	}
	if err := a.checkRoom(a.width + 8); err != nil {
		return ends, err
	}
	byEdge := a
	if a.hasEdgesInColumns() {
		byEdge = a.transposed()
	}
	width := byEdge.shape[1]
	if width < 2 || width > 3 && options.Source == "" {
		return ends, a.shapeError(want)
	}
	places, err := edgePlaces(width, options)
	if err != nil {
		return ends, err
	}
	ends = [2]*array{byEdge.columnOf(places[0]), byEdge.columnOf(places[1])}
	if width == 3 && options.Source == "" && hasOtherEnds(ends[0], ends[1], byEdge.columnOf(2)) {
		return ends, fmt.Errorf("%s has three values for each edge, and the first two do not look like its ends; "+
			"set the options source and target to two of 1, 2 and 3", a.name)
	}
	if places[2] < 0 {
		return ends, nil
	}
	if options.Weight == "" {
		d.note("Took the third value of each edge as its weight.")
	}
	weights, err := byEdge.columnOf(places[2]).column()
	if err != nil {
		return ends, err
	}
	d.edges = make([]graph.Edge, ends[0].len()) // It gives each a weight.
	err = d.setWeights(weights, "")
	d.edges = d.edges[:0]
	return ends, err
}

// hasEdgesInColumns settles the smallest shapes by PyG's name for its matrix, and by where any fractions are.
func (a *array) hasEdgesInColumns() bool {
	switch rows, cols := a.shape[0], a.shape[1]; {
	case rows == 2 && cols == 2:
		return a.name == "edge_index"
	case rows == 2 && cols == 3:
		return a.kind != 'f' || a.checkWhole() == nil
	default:
		return rows < cols && cols > 3
	}
}

// edgePlaces returns the places of the source, the target, and the weight or -1.
func edgePlaces(width int, options Options) ([]int, error) {
	places := []int{0, 1, -1}
	if width == 2 {
		return places, nil
	}
	if width == 3 && options.Source == "" && options.Weight == "" {
		places[2] = 2
	}
	for i, option := range []string{options.Source, options.Target, options.Weight} {
		if option == "" || option == "none" {
			continue
		}
		place, _ := plainNumber(option)
		if place < 1 || int(place) > width {
			return nil, fmt.Errorf("there is no column %s; an array's are called 1 to %d", prose.Quote(option), width)
		}
		places[i] = int(place) - 1
	}
	return places, nil
}

// hasOtherEnds reports whether the third values share most of theirs with the first or the second, and far more
// than those two do, as when a relation lies between the ends or a time before them. A few edges show nothing.
func hasOtherEnds(first, second, third *array) bool {
	const sample, fewest = 1 << 16, 10
	sets := mapped([]*array{first, second, third}, func(a *array) map[string]bool {
		set := map[string]bool{}
		for i := range min(a.len(), sample) {
			set[string(a.element(i))] = true
		}
		return set
	})
	shared := func(a, b map[string]bool) float64 {
		both := 0
		for value := range a {
			if b[value] {
				both++
			}
		}
		return float64(both) / float64(len(a)+len(b)-both)
	}
	best := max(shared(sets[0], sets[2]), shared(sets[1], sets[2]))
	return len(sets[2]) >= fewest && best > 0.3 && best > 2*shared(sets[0], sets[1])
}

// isAdjacency reports whether a matrix is square, and no list of edges. One of three
// rows could be either, and is taken for three edges unless it is symmetric or has no self-loop.
func (a *array) isAdjacency() bool {
	if len(a.shape) != 2 || a.shape[0] != a.shape[1] || !a.isNumeric() {
		return false
	}
	at := func(i int) float64 { return number[float64](a, i) }
	switch a.shape[0] {
	case 2:
		return at(0) == 0 && at(3) == 0
	case 3:
		return at(0) == 0 && at(4) == 0 && at(8) == 0 || at(1) == at(3) && at(2) == at(6) && at(5) == at(7)
	}
	return true
}

// denseAdjacency makes an edge of each entry that is not 0, with the entry as its weight.
// NaN and infinity, which matrices of distances have for no edge, give none.
func (a *array) denseAdjacency(ctx context.Context) (*draft, error) {
	if len(a.shape) != 2 || a.shape[0] != a.shape[1] {
		return nil, a.shapeError("a row and a column for each node")
	}
	if err := a.checkNumeric(); err != nil {
		return nil, err
	}
	d, n := &draft{}, a.shape[0]
	if err := d.declareNodes(int64(n), n); err != nil {
		return nil, err
	}
	missing, checked := 0, 0
	for u := range n {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for v := range n {
			switch x := number[float64](a, u*n+v); {
			case math.IsNaN(x) || math.IsInf(x, 0):
				missing++
			case x != 0 && (v >= u || x != number[float64](a, v*n+u)):
				d.addWeightedEdge(int32(u), int32(v), x)
				if x != number[float64](a, v*n+u) {
					d.directed = true
				} else if u != v {
					d.mirrored = append(d.mirrored, int32(len(d.edges)-1))
				}
			}
		}
		if len(d.edges) > 2*checked {
			checked = len(d.edges)
			if err := sys.CheckMemory("the list of its edges", 3*bytesPerEdge*float64(checked)); err != nil {
				return nil, err
			}
		}
	}
	d.noteCount("Took NaN or infinity as no edge, in %s of the matrix.", missing, "cell")
	return d, nil
}
