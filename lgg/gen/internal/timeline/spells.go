package timeline

// A node's rows come in spells at every scale: a busy evening, within a busy week. Its gaps do not say so, since few of
// them are long. The entropy of its rows over the parts of the calendar does.

import (
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// The calendar has 8 parts with equally many rows at the first scale, and four times as many at each further one.
const (
	scales      = 6
	spellCount  = 2 << (2 * scales)
	leastInPart = 32 // Rows of the original, for a scale to be kept.
)

// A spell is a part at the last scale.
type spell = uint16

// partOf returns the bounds of the spells in a spell's part at a scale.
func partOf(s spell, scale int) (first, end spell) {
	shift := 2 * (scales - 1 - scale)
	first = s >> shift << shift
	return first, first + 1<<shift
}

func (s *slots) spellAt(tick int64) spell {
	return spell(min(s.shareAt(s.nearest(tick), 0.5)*spellCount, spellCount-1))
}

// The kinds of holders of rows. All the nodes of edges within one set count as sources.
const sourceKind, targetKind, strandKind, holderKinds = 0, 1, 2, 3

// entropies are those of a holder's rows over the parts, in nats, as a mean over the rows. They are by kind and scale.
type entropies [holderKinds][scales]float64

// spells are what a model keeps of them.
type spells struct {
	Scales    int       `json:"scales"`
	Entropies entropies `json:"entropies"`
}

// fitSpells returns nil unless the rows are edges, and about enough people.
func (o Options) fitSpells(rows Rows, timed []int32, ticks []int64, days *slots) *spells {
	s := &spells{}
	for s.Scales < scales && len(timed) >= leastInPart*8<<(2*s.Scales) {
		s.Scales++
	}
	if s.Scales == 0 || !rows.areEdges() || !o.People.Crowd().Reaches(o.MinGroup, timed) {
		return nil
	}
	for kind, own := range newDiary(rows, ticks, days).entropies(s.Scales) {
		for scale, entropy := range own {
			s.Entropies[kind][scale] = math.Round(1000*entropy) / 1000
		}
	}
	return s
}

func (r Rows) areEdges() bool {
	return !slices.ContainsFunc(r.Strands, func(s Strand) bool { return slices.Contains(s.Ends[:], given.None) })
}

// A diary has the spells of the rows of each holder: each node, and then each strand.
type diary struct {
	rows   Rows
	spells []spell   // Of each row.
	held   [][]spell // Ascending.
	kinds  []uint8
	totals [holderKinds]float64 // Of the rows held.
}

// holders returns those of a strand's rows.
func (d *diary) holders(strand int) [3]int32 {
	ends := d.rows.Strands[strand].Ends
	return [3]int32{ends[0], ends[1], int32(len(d.rows.Tiles) + strand)}
}

func newDiary(rows Rows, ticks []int64, days *slots) *diary {
	n, starts := len(rows.Tiles)+len(rows.Strands), rows.starts()
	d := &diary{rows: rows, spells: make([]spell, len(ticks)), held: make([][]spell, n), kinds: make([]uint8, n)}
	for i := range rows.Strands {
		holders := d.holders(i)
		d.kinds[holders[2]] = strandKind
		if !rows.OneMode {
			d.kinds[holders[1]] = targetKind
		}
		for row := starts[i]; row < starts[i+1]; row++ {
			if ticks[row] == graph.NoTime {
				continue
			}
			d.spells[row] = days.spellAt(ticks[row])
			for _, v := range holders {
				d.held[v] = append(d.held[v], d.spells[row])
				d.totals[d.kinds[v]]++
			}
		}
	}
	for _, own := range d.held {
		slices.Sort(own)
	}
	return d
}

// between returns a holder's spells from a first up to an end.
func (d *diary) between(holder int32, first, end spell) []spell {
	lo, _ := slices.BinarySearch(d.held[holder], first)
	count, _ := slices.BinarySearch(d.held[holder][lo:], end)
	return d.held[holder][lo : lo+count]
}

func xLogX(count int) float64 {
	if count < 2 {
		return 0
	}
	return float64(count) * math.Log(float64(count))
}

// entropies returns those at the first so many scales.
func (d *diary) entropies(kept int) (all entropies) {
	for holder, own := range d.held {
		for scale := 0; scale < kept && len(own) > 1; scale++ {
			sum := xLogX(len(own))
			for rest := own; len(rest) > 0; {
				_, end := partOf(rest[0], scale)
				count, _ := slices.BinarySearch(rest, end)
				sum, rest = sum-xLogX(count), rest[count:]
			}
			all[d.kinds[holder]][scale] += sum / d.totals[d.kinds[holder]]
		}
	}
	return all
}

// rewrite gives one of a strand's rows another spell.
func (d *diary) rewrite(strand int, row int32, s spell) {
	for _, holder := range d.holders(strand) {
		own := d.held[holder]
		from, _ := slices.BinarySearch(own, d.spells[row])
		to, _ := slices.BinarySearch(own, s)
		if to > from {
			to--
			copy(own[from:to], own[from+1:])
		} else {
			copy(own[to+1:], own[to:from])
		}
		own[to] = s
	}
	d.spells[row] = s
}
