package bench

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// withKnownLabels returns g with the labels of its training and validation nodes alone.
func withKnownLabels(g *graph.Graph) *graph.Graph {
	labels := g.Labels()
	if labels.Classes == nil {
		return g
	}
	labels.Of = slices.Repeat([]int32{graph.Unlabeled}, g.NumNodes())
	for _, v := range slices.Concat(g.Labeled(graph.Train), g.Labeled(graph.Validation)) {
		labels.Of[v] = int32(g.Label(v))
	}
	known, _ := g.WithLabels(labels) // They are g's own.
	return known
}

// withMostForTraining leaves at most a quarter of g's known labels for validation, as a split of 60, 20 and 20 per
// cent does, and gives the others to training. A generator learns from all that it is shown, so on Cora's public
// split it would otherwise learn from 640 labels, and the original's model from 140.
func withMostForTraining(g *graph.Graph, src random.Source) *graph.Graph {
	roles, validation := slices.Clone(g.Split()), g.Labeled(graph.Validation)
	known := len(g.Labeled(graph.Train)) + len(validation)
	kept := min(len(validation), (known+3)/4)
	for _, i := range src.Shuffled(len(validation))[kept:] {
		roles[validation[i]] = graph.Train
	}
	g, _ = g.WithSplit(roles) // They are g's own.
	return g
}

// withNoneForTesting deals a synthetic graph's labelled test nodes to training and validation, so that those come
// as near to the given shares as they can. Its model then learns from as much of its labels as the original's does.
func withNoneForTesting(g *graph.Graph, shares graph.Shares, src random.Source) *graph.Graph {
	roles, test := slices.Clone(g.Split()), g.Labeled(graph.Test)
	if test == nil {
		return g
	}
	validation := len(g.Labeled(graph.Validation))
	wanted := shares.Validation * float64(len(g.Labeled(graph.Train))+validation+len(test))
	for place, i := range src.Shuffled(len(test)) {
		roles[test[i]] = graph.Train
		if float64(validation+place+1) <= wanted {
			roles[test[i]] = graph.Validation
		}
	}
	g, _ = g.WithSplit(roles) // They are g's own.
	return g
}

// withLabelColumn gives a typed graph back the column that its labels were read from in the original, with the labels
// that it has now, so that another program finds them where the schema says.
func withLabelColumn(g, original *graph.Graph) (*graph.Graph, error) {
	sets, changed := slices.Clone(g.NodeSets()), false
	for i, s := range sets {
		was := original.NodeSets()[i].Table
		if was.Label == "" || s.Table.Label != "" {
			continue
		}
		c := table.Column{Name: was.Label, Kind: table.Category, Levels: g.Labels().Classes}
		for _, v := range s.Nodes {
			class := g.Label(int(v))
			c.Integers = append(c.Integers, int64(max(0, class)))
			c.Missing = append(c.Missing, class == graph.Unlabeled)
		}
		sets[i].Table.Label, sets[i].Table.Columns, changed = c.Name, append(slices.Clip(s.Table.Columns), c), true
	}
	if !changed {
		return g, nil
	}
	h, err := g.WithRelations(sets, g.Relations()...)
	if err != nil || !g.HasTableFeatures() {
		return h, err
	}
	return h.WithTableFeatures()
}
