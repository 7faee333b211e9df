package main

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
)

const vocabularySize = 256

var (
	word = regexp.MustCompile(`\b[a-z]{3,}\b`)
	link = regexp.MustCompile(`\[[^]]*\]`) // It would name the package, and so the label.
)

// bagsOfWords marks which of the commonest words each doc comment has. Words in
// over a tenth of the comments say little, and are left out.
func bagsOfWords(nodes []string, docs map[string]string) graph.Matrix {
	bags := make([][]string, len(nodes))
	counts := map[string]int{}
	for v, id := range nodes {
		words := word.FindAllString(strings.ToLower(link.ReplaceAllString(docs[id], "")), -1)
		slices.Sort(words)
		bags[v] = slices.Compact(words)
		for _, w := range bags[v] {
			counts[w]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count > len(nodes)/10 })
	vocabulary := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	x := graph.NewMatrix(len(nodes), vocabularySize)
	for v, bag := range bags {
		for j, w := range vocabulary[:vocabularySize] {
			if slices.Contains(bag, w) {
				x.Row(v)[j] = 1
			}
		}
	}
	return x
}
