package leak

import (
	"slices"
	"time"

	"github.com/lgg-go/lggbench/lgg/eval/internal/records"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// withExactTimes returns the pair with times in whole microseconds, in the columns that hold them as fractions.
// Other fractions are compared at the precision of features, which for a Unix time is two minutes.
func withExactTimes(p records.Pair) records.Pair {
	clocks := map[string]graph.Clock{}
	for _, t := range p.Tables[0] {
		if c, absent := t.Rows.Table().Column(t.Clock.Column); absent == nil && c.Kind == table.Real {
			clocks[c.Name] = t.Clock
		}
	}
	for _, tables := range p.Tables {
		for i, t := range tables {
			all, changed := t.Rows.Table(), false
			all.Columns = slices.Clone(all.Columns)
			for j, c := range all.Columns {
				clock, isTime := clocks[c.Name]
				if !isTime || c.Kind != table.Real && c.Kind != table.Integer {
					continue
				}
				if c.Name == t.Clock.Column {
					clock, tables[i].Clock.Unit = t.Clock, time.Microsecond
				}
				exact := table.Column{Name: c.Name, Kind: table.Integer, Missing: c.Missing, Known: c.Known}
				exact.Integers = clock.Times(t.Rows.Table())
				all.Columns[j], changed = exact, true
			}
			if changed {
				tables[i].Rows, _ = t.Rows.WithTable(all) // It has the same rows.
			}
		}
	}
	return p
}

// withoutEchoes returns two tables' rows, less each that equals an earlier row with which it shares an end, as a
// return flight or a circular's second copy does. Such twins do not show how often two draws would meet.
func withoutEchoes(both [2]records.Table, pair tables) [2]*graph.Graph {
	graphs, coded := [2]*graph.Graph{both[0].Rows, both[1].Rows}, encode(pair)
	if !both[0].OfEdges || !both[1].OfEdges || len(coded.all) < 2 {
		return graphs
	}
	var hashes [2][]uint64
	hashes[0], hashes[1] = tokensOf(coded.all, coded.reals)
	for side, t := range both {
		seen := map[[2]uint64]bool{}
		var first []int
		for row, hash := range hashes[side] {
			from, to := [2]uint64{hash, uint64(t.Ends[0].Nodes[row])}, [2]uint64{hash, uint64(t.Ends[1].Nodes[row])}
			if !seen[from] && !seen[to] {
				first = append(first, row)
			}
			seen[from], seen[to] = true, true
		}
		graphs[side] = records.Graph(t.Rows.Table().Rows(first), len(first))
	}
	return graphs
}
