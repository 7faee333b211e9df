package mosaic

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// fitShortcuts finds each link that only repeats a path of two or three others, as a transfer's patient is that of its
// admission. A link on such a path is no shortcut itself.
func (f *fitting) fitShortcuts() {
	onPath := make([]bool, len(f.Relations))
	for link := range f.Relations {
		r := &f.Relations[link]
		if !r.Link || r.Copied != nil || onPath[link] {
			continue
		}
		parents := f.parents(link)
		for _, path := range f.pathsBeside(link) {
			compared, differ := 0, false
			for v, end := range f.follow(path) {
				if end != given.None && parents[v] != given.None {
					compared, differ = compared+1, differ || end != parents[v]
				}
			}
			if compared >= f.options.MinGroup && !differ && r.Shortcut == nil {
				r.Shortcut = path
				for _, step := range path {
					onPath[step] = true
				}
			}
		}
	}
}

// pathsBeside returns the chains of two or three other links between the two sets of a link.
func (c *typedParameters) pathsBeside(link int) (paths [][]int) {
	const longest = 3
	var extend func(path []int, at int)
	extend = func(path []int, at int) {
		if len(path) > 1 && at == c.Relations[link].Sets[1] {
			paths = append(paths, path)
		}
		for _, step := range c.linksFrom(at) {
			if len(path) < longest && step != link && c.Relations[step].Shortcut == nil {
				extend(append(slices.Clip(path), step), c.Relations[step].Sets[1])
			}
		}
	}
	extend(nil, c.Relations[link].Sets[0])
	return paths
}

// follow returns where a chain of links leads from each node, or -1.
func (w *world) follow(path []int) []int32 {
	ends := w.parents(path[0])
	for _, step := range path[1:] {
		ends = gathered(w.parents(step), ends)
	}
	return ends
}

// drawShortcuts points each shortcut that was drawn at the end of its path, wherever that has one.
func (w *world) drawShortcuts() {
	for link, r := range w.Relations {
		if r.Shortcut == nil {
			continue
		}
		ends := w.follow(r.Shortcut)
		for row, e := range w.relations[link].edges {
			if ends[e.U] != given.None {
				w.relations[link].edges[row] = graph.Edge{U: e.U, V: ends[e.U]}
			}
		}
	}
}
