package graphio

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// labelsFrom makes a class of each distinct name but "", which means unlabelled.
// Classes are in order of their names, as numbers if they all are.
func labelsFrom(names []string) graph.Labels {
	index := map[string]int32{}
	for _, name := range names {
		index[name] = graph.Unlabeled
	}
	classes := slices.DeleteFunc(slices.Sorted(maps.Keys(index)), func(name string) bool { return name == "" })
	values := map[string]float64{}
	for _, name := range classes {
		if x, err := strconv.ParseFloat(name, 64); err == nil {
			values[name] = x
		}
	}
	if len(values) == len(classes) {
		slices.SortStableFunc(classes, func(a, b string) int { return cmp.Compare(values[a], values[b]) })
	}
	for i, name := range classes {
		index[name] = int32(i)
	}
	labels := graph.Labels{Of: make([]int32, len(names)), Classes: classes}
	for v, name := range names {
		labels.Of[v] = index[name]
	}
	return labels
}
