package graphio

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// labelsFrom makes a class of each distinct name but "", which means unlabelled. The
// known classes come first, and then the others in order, as numbers if they all are.
func labelsFrom(names, known []string) graph.Labels {
	index := map[string]int32{}
	for _, name := range names {
		index[name] = graph.Unlabeled
	}
	for _, name := range append([]string{""}, known...) {
		delete(index, name)
	}
	var classes []string
	values := map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(index)) {
		classes = append(classes, strings.Clone(name)) // The clone lets go of the file.
		if x, err := strconv.ParseFloat(name, 64); err == nil {
			values[name] = x
		}
	}
	if len(values) == len(classes) {
		slices.SortStableFunc(classes, func(a, b string) int { return cmp.Compare(values[a], values[b]) })
	}
	classes = slices.Concat(known, classes)
	for i, name := range classes {
		index[name] = int32(i)
	}
	index[""] = graph.Unlabeled
	labels := graph.Labels{Of: make([]int32, len(names)), Classes: classes}
	for v, name := range names {
		labels.Of[v] = index[name]
	}
	return labels
}
