package graphio

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// readMatrixMarket reads a sparse matrix as an adjacency matrix, with the ids 1
// to n. A matrix that is not square is a bipartite graph of its rows and columns.
func readMatrixMarket(ctx context.Context, in input, options Options) (*draft, error) {
	s := scanner{rest: in.text, separator: blanks}
	s.next()
	banner := strings.Fields(strings.ToLower(s.raw))
	switch {
	case len(banner) != 5 || strings.TrimLeft(banner[0], "%") != "matrixmarket":
		return nil, errors.New("line 1 should be like %%MatrixMarket matrix coordinate real general" + edgeListHint)
	case banner[2] != "coordinate" || banner[3] == "complex":
		return nil, fmt.Errorf("the matrix is %s %s; save it as a sparse matrix of real numbers", banner[2], banner[3])
	}
	size, err := s.nextCounts(3, 3, "the numbers of rows, columns and entries")
	if err != nil {
		return nil, err
	}
	d := &draft{directed: banner[4] == "general" && size[0] == size[1]}
	d.readMarkComments(in.text)
	d.edges = make([]graph.Edge, 0, min(size[2], int64(len(in.text)/4)))
	for s.nextData() {
		d.addEdge(s.nodeNumber(0, size[0]), s.nodeNumber(1, size[1]))
		if banner[3] != "pattern" && options.Weight != "none" {
			d.weights = append(d.weights, s.weight(2))
		}
		s.poll(ctx)
	}
	if s.err != nil {
		return nil, s.err
	}
	if int64(len(d.edges)) != size[2] {
		return nil, countError(size[2], len(d.edges), "value")
	}
	if slices.Contains(d.weights, 0) {
		d.note("Kept the entries that are 0, as edges of weight 0.")
	}
	if size[0] != size[1] {
		return d, d.numberSides(size[0], size[1])
	}
	return d, d.numberFromOne(size[0])
}

// writeMatrixMarket writes the lower triangle of the adjacency matrix.
func writeMatrixMarket(w *bufio.Writer, g *graph.Graph) error {
	field := "pattern"
	if g.Weighted() {
		field = "real"
	}
	fmt.Fprintf(w, "%%%%MatrixMarket matrix coordinate %s symmetric\n%s%d %[3]d %d\n", // The writer keeps its error.
		field, markComments(g), g.NumNodes(), g.NumEdges())
	var line []byte
	for e, weight := range g.Edges() {
		line = append(strconv.AppendInt(line[:0], int64(e.V)+1, 10), ' ')
		line = strconv.AppendInt(line, int64(e.U)+1, 10)
		if g.Weighted() {
			line = strconv.AppendFloat(append(line, ' '), weight, 'g', -1, 64)
		}
		line = append(line, '\n')
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}
