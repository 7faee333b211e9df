package stats

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Motifs counts the temporal motifs of three rows on two or three nodes.
//
// In a directed relation there are 36, which are the grid M₁,₁ to M₆,₆ of Paranjape, Benson and Leskovec, row by
// row. Each starts with a→b. The grid's rows go on with c→b, b→c, c→a, a→c, b→a or a→b, and its columns end with
// a→b, b→a, a→c, c→a, b→c or c→b. In an undirected relation there are five.
type Motifs struct {
	Window   time.Duration
	directed bool
	counts   motifCounts
}

type motifCounts [36]wide

// A wide is a sum of 128 bits. Four million rows of one node, within one window, make over 2⁶³ motifs.
type wide struct{ high, low uint64 }

func (w *wide) add(x int64) { w.merge(wide{low: uint64(x)}) }

func (w *wide) merge(x wide) {
	var carry uint64
	w.low, carry = bits.Add64(w.low, x.low, 0)
	w.high += x.high + carry
}

func (w wide) big() *big.Int {
	high := new(big.Int).SetUint64(w.high)
	return high.Add(high.Lsh(high, 64), new(big.Int).SetUint64(w.low))
}

// An arrow is a row of a motif, as two of the letters a, b and c.
type arrow = string

var (
	secondArrows = []arrow{"cb", "bc", "ca", "ac", "ba", "ab"}
	thirdArrows  = []arrow{"ab", "ba", "ac", "ca", "bc", "cb"}
)

// motifOf returns the place in the grid of three arrows, whichever letters they use.
func motifOf(first, second, third arrow) int {
	rename := func(letter rune) rune { return rune("cab"[1+strings.IndexRune(first, letter)]) }
	row := slices.Index(secondArrows, strings.Map(rename, second))
	return 6*row + slices.Index(thirdArrows, strings.Map(rename, third))
}

// turned returns an arrow, or for 1 its reverse.
func turned(a arrow, reverse int) arrow { return a[reverse:reverse+1] + a[1-reverse:2-reverse] }

// The shapes are the motifs without their directions.
const (
	onePair      = iota
	starFirstTwo // The first two rows are on one pair.
	starOuterTwo
	starLastTwo
	triangle
)

var shapeNames = []string{"a–b a–b a–b", "a–b a–b a–c", "a–b a–c a–b", "a–b a–c a–c", "a–b a–c b–c"}

func shapeOf(motif int) int {
	same := func(x, y arrow) bool { return x == y || x == turned(y, 1) }
	switch second, third := secondArrows[motif/6], thirdArrows[motif%6]; {
	case same("ab", second) && same("ab", third):
		return onePair
	case same("ab", second):
		return starFirstTwo
	case same("ab", third):
		return starOuterTwo
	case same(second, third):
		return starLastTwo
	}
	return triangle
}

// Names returns each motif's rows in order of time, such as "a→b b→c c→a".
func (m Motifs) Names() (names []string) {
	if !m.directed {
		return slices.Clone(shapeNames)
	}
	for _, second := range secondArrows {
		for _, third := range thirdArrows {
			names = append(names, fmt.Sprintf("a→b %c→%c %c→%c", second[0], second[1], third[0], third[1]))
		}
	}
	return names
}

// Counts returns the exact counts, in the order of [Motifs.Names].
func (m Motifs) Counts() (counts []*big.Int) {
	sums := m.counts[:]
	if !m.directed {
		sums = make([]wide, len(shapeNames))
		for motif, count := range m.counts {
			sums[shapeOf(motif)].merge(count)
		}
	}
	for _, sum := range sums {
		counts = append(counts, sum.big())
	}
	return counts
}

// Floats returns the counts as numbers that are exact up to 2⁵³.
func (m Motifs) Floats() []float64 { return floatsOf(m.Counts()) }

// String gives each motif with its count, a line each.
func (m Motifs) String() string {
	lines := m.Names()
	for i, count := range m.Counts() {
		lines[i] += "  " + count.String()
	}
	return strings.Join(lines, "\n")
}

// total adds up the motifs of some shapes.
func (m Motifs) total(shapes ...int) result.Value {
	var sum wide
	for motif, count := range m.counts {
		if slices.Contains(shapes, shapeOf(motif)) {
			sum.merge(count)
		}
	}
	number, _ := sum.big().Float64()
	return result.Number(number)
}

// Window returns the default window for motifs: the shortest of a minute, an hour, a day, a week, 30 days and 365 days
// that holds twice the median of the [Relation.NodeGaps] above 0. For steps of unknown length it is a power of ten.
// To compare two relations, give both the same window.
func (r *Relation) Window() time.Duration {
	gaps := slices.DeleteFunc(r.NodeGaps(), func(gap float64) bool { return gap == 0 })
	usual, _ := median(gaps, result.Number(1)).Float()
	if r.inSteps() {
		return time.Duration(math.Round(min(roundUp(2*usual), 1e9) * float64(time.Second)))
	}
	for _, window := range []time.Duration{time.Minute, time.Hour, day, 7 * day, 30 * day} {
		if 2*usual <= window.Seconds() {
			return window
		}
	}
	return 365 * day
}

// Motifs counts every three rows, on two or three nodes, whose times are t₁ < t₂ < t₃ ≤ t₁ + window. Rows at the
// same time have no order, so they are never in one motif, and the order of the file cannot matter. Self-loops are
// left out. A window of 0 stands for [Relation.Window].
//
// Time O(rows) for pairs and stars. A triangle costs the rows of its two quieter pairs, times a logarithm, which is
// O(rows·√T·log rows) at worst for T triangles. The window's length does not matter.
//
// Reference: Paranjape, Benson and Leskovec, WSDM 2017.
func (r *Relation) Motifs(ctx context.Context, window time.Duration) (Motifs, error) {
	if err := (Options{Window: window}).Check(); err != nil {
		return Motifs{}, err
	}
	times, _ := r.of.Table.Column(r.of.Clock.Column) // Without times there are no motifs.
	key := kept.Key{"motifs", r.n, r.edges, r.of.Directed, r.of.Clock, times, window}
	return kept.Do(ctx, key, func(ctx context.Context) (Motifs, error) {
		m := Motifs{Window: window, directed: r.of.Directed}
		if window == 0 {
			m.Window = r.Window()
		}
		counts := make([]motifCounts, parallel.Workers())
		if err := r.countStars(ctx, m.Window.Microseconds(), counts); err != nil {
			return m, err
		}
		err := r.countTimedTriangles(ctx, m.Window.Microseconds(), counts)
		for _, own := range counts {
			for motif, count := range own {
				m.counts[motif].merge(count)
			}
		}
		return m, err
	})
}
