package ile

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

// A capacity is the fixed shape into which expansions are packed, so that one compiled
// program serves them all. It also measures what some expansions take up. A coarse
// graph is no larger than its expansion, and gets the same capacity.
type capacity struct {
	Nodes      int `json:"nodes"`
	Candidates int `json:"candidates"`
	Tiles      int `json:"tiles"`
}

// minCapacity lets all sets of tiny graphs share their programs.
var minCapacity = capacity{Nodes: 96, Candidates: 192, Tiles: 768}

func (x *expansion) size() capacity { return capacity{x.nodes(), len(x.candidates), x.walks.tiles()} }

func (r capacity) plus(o capacity) capacity {
	return capacity{r.Nodes + o.Nodes, r.Candidates + o.Candidates, r.Tiles + o.Tiles}
}

// holds reports whether o fits with something to spare, at which padding can point.
func (r capacity) holds(o capacity) bool {
	return o.Nodes < r.Nodes && o.Candidates < r.Candidates && o.Tiles < r.Tiles
}

// grown returns r if it holds o, and otherwise a round size that does.
func (r capacity) grown(o capacity) capacity {
	if r.holds(o) {
		return r
	}
	grow := func(have, need int) int { return max(have, neural.Padded(need+need/8+1, 3)) }
	return capacity{grow(r.Nodes, o.Nodes), grow(r.Candidates, o.Candidates), grow(r.Tiles, o.Tiles)}
}

func (r capacity) decisions() int { return r.Nodes + r.Candidates }

func (r capacity) entries() int { return r.Nodes + 2*r.Candidates }

// A batch is some expansions packed as if they were one: all their nodes come
// first, and then all their candidates.
type batch struct {
	capacity
	used   capacity
	starts []capacity // What the expansions before each take up.
	parts  []*expansion
}

// add reports whether x was added. An empty batch grows to take it.
func (b *batch) add(x *expansion) bool {
	need := b.used.plus(x.size())
	if len(b.parts) > 0 && !b.holds(need) {
		return false
	}
	b.starts = append(b.starts, b.used)
	b.parts = append(b.parts, x)
	b.capacity = b.grown(need)
	b.used = need
	return true
}

// place returns where a part's decision or entry is in the batch.
func (b *batch) place(part, i int) int {
	n := b.parts[part].nodes()
	m := len(b.parts[part].candidates)
	switch start := b.starts[part]; {
	case i < n:
		return start.Nodes + i
	case i < n+m:
		return b.Nodes + start.Candidates + i - n
	default:
		return b.Nodes + b.Candidates + start.Candidates + i - n - m
	}
}

// each returns a value for each decision, with zeros for padding.
func (b *batch) each(value func(part, i int) float64) []float32 {
	values := make([]float32, b.decisions())
	for part, x := range b.parts {
		for i := range x.decisions() {
			values[b.place(part, i)] = float32(value(part, i))
		}
	}
	return values
}

// split returns each part's share of a value for each decision.
func (b *batch) split(values []float32) (parts [][]float32) {
	for part, x := range b.parts {
		nodes := values[b.place(part, 0):][:x.nodes()]
		candidates := values[b.place(part, x.nodes()):][:len(x.candidates)]
		parts = append(parts, slices.Concat(nodes, candidates))
	}
	return parts
}
