package gnn

import (
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// A network is a typed graph as a schema reads it. Its nodes go by their rows in their sets.
type network struct {
	*schema
	sets     []graph.NodeSet
	rowOf    []int32          // Each node's row in its set.
	means    []*neural.Sparse // For each channel, the matrix that averages over a node's neighbours.
	degrees  [][]float64      // For each channel, what those means divide by.
	features []graph.Matrix   // For each set, scaled.
}

// newNetwork reads g. It fits the scalings that the schema does not have yet. Time O((n + rows) × features).
func newNetwork(s *schema, g *graph.Graph, scaling Scaling) (*network, error) {
	relations, sets, err := s.match(g)
	if err != nil {
		return nil, err
	}
	n := &network{schema: s, sets: sets, features: make([]graph.Matrix, len(sets))}
	_, n.rowOf = g.Places()
	for i, c := range s.Channels {
		n.addChannel(c, relations[i])
	}
	for _, from := range s.sources() {
		x, err := n.unscaled(from)
		if err != nil {
			return nil, err
		}
		n.features[from.set] = n.scaled(from, x, scaling)
	}
	return n, nil
}

// checkWeights refuses relations over which no mean can be taken.
func checkWeights(relations []graph.Relation) error {
	for _, r := range relations {
		if r.Weight == "" || len(r.Edges) == 0 {
			continue
		}
		if least := slices.Min(r.Weights()); least < 0 {
			return fmt.Errorf("the relation %s has the weight %v, and a GNN cannot normalise negative weights; "+
				"load the graph without them", prose.Quote(r.Name), least)
		}
	}
	return nil
}

// addChannel weighs a neighbour by the sum of the weights of its rows, which is their number if there are none.
func (n *network) addChannel(c channel, r graph.Relation) {
	weights := r.Weights()
	receivers, senders := len(n.sets[c.To].Nodes), len(n.sets[c.From].Nodes)
	degrees := make([]float64, receivers)
	ends := neural.NewSparse(len(r.Edges), len(r.Edges)) // A row for each message, with a 1 at its receiver.
	var sent []int32
	var counts []float64
	send := func(from, to int32, weight float64) {
		ends.Add(n.rowOf[to], 1)
		ends.EndRow()
		sent, counts = append(sent, n.rowOf[from]), append(counts, weight)
		degrees[n.rowOf[to]] += weight
	}
	for row, e := range r.Edges {
		if !c.Inverse && weights[row] > 0 {
			send(e.U, e.V, weights[row])
		}
		if (c.Inverse || c.Undirected && e.U != e.V) && weights[row] > 0 {
			send(e.V, e.U, weights[row])
		}
	}
	received := ends.Transposed(receivers)
	mean, shares := neural.NewSparse(receivers, 0), make([]float64, senders)
	for to := range receivers {
		messages, _ := received.Row(to)
		for _, m := range messages {
			shares[sent[m]] += counts[m] / degrees[to]
		}
		for _, m := range messages { // A sender's first message takes its whole share.
			mean.Add(sent[m], float32(shares[sent[m]]))
			shares[sent[m]] = 0
		}
		mean.EndRow()
	}
	n.means, n.degrees = append(n.means, mean), append(n.degrees, degrees)
}

func (n *network) unscaled(from source) (x graph.Matrix, err error) {
	set := n.sets[from.set]
	what := fmt.Sprintf("%s of %s", prose.Count(from.width, "feature"), prose.Quote(set.Name))
	if err := sys.CheckMemory(what, 12*float64(from.width)*float64(len(set.Nodes))); err != nil {
		return x, err
	}
	if !from.degrees && from.lenders == nil {
		return n.Sets[from.set].Encoding.Apply(set)
	}
	x = graph.NewMatrix(len(set.Nodes), from.width)
	if from.degrees {
		for j, c := range n.into(from.set) {
			for row, degree := range n.degrees[c] {
				x.Row(row)[j] = float32(math.Log1p(degree))
			}
		}
	}
	first := 0
	for _, c := range from.lenders {
		lent := n.features[n.Channels[c].From]
		means := graph.NewMatrix(x.Rows, lent.Cols)
		n.means[c].AddProduct(means.Data, lent.Data, lent.Cols)
		for row := range x.Rows {
			copy(x.Row(row)[first:], means.Row(row))
		}
		first += lent.Cols
	}
	return x, nil
}

func (n *network) scaled(from source, x graph.Matrix, scaling Scaling) graph.Matrix {
	set, own := &n.Sets[from.set], !from.degrees && from.lenders == nil
	if set.Unit == nil {
		fitted := fitSpread(x)
		if own {
			fitted = fitScaler(scaling, x)
		}
		set.Shift, set.Unit = fitted.shift, fitted.unit
	}
	s, out := scaler{set.Shift, set.Unit, own && scaling == ScaleRows}, graph.NewMatrix(x.Rows, x.Cols)
	for row := range x.Rows {
		s.apply(out.Row(row), x.Row(row))
	}
	return out
}

// rowsOf returns the rows of some nodes in the labelled set, or an error if one is in another.
func (n *network) rowsOf(g *graph.Graph, nodes []int) ([]int32, error) {
	set, rows := n.sets[n.Labeled], make([]int32, len(nodes))
	for i, v := range nodes {
		rows[i] = n.rowOf[v]
		if int(rows[i]) >= len(set.Nodes) || int(set.Nodes[rows[i]]) != v {
			return nil, fmt.Errorf("the model classifies %s, and %s is not one of them",
				prose.Quote(set.Name), prose.Quote(g.ID(v)))
		}
	}
	return rows, nil
}
