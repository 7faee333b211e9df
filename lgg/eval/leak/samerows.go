package leak

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A rowView is a row for each node of both graphs, from their tables or from their features.
type rowView struct {
	sameKey, nearKey string
	subject, noun    string   // What to call the rows, and what they hold.
	columns          []string // Of a table.
	untested         string   // Why there are no rows, if there are not.

	whole wholeRows

	// For near rows:
	original, synthetic graph.Matrix
	moved               graph.Matrix                   // The synthetic rows a week away, if they follow a timetable.
	index               rows.Index                     // Without a size of cell.
	pairCost            int                            // About how many cycles a distance takes.
	bits                func(distance float64) float64 // The logarithm of a distance.
	resolution          func(distance float64) float64 // The least step, in those bits, that rows there can differ by.
	blur                func(row []float32, rng *rand.Rand)
	blurred             string // What blur does, after "10 rows".
}

// WholeRows are those of the original and then of the synthetic graph, numbered together.
type wholeRows struct {
	hashes   []uint64
	reals    int                           // How many are the original's.
	surprise func(row, equals int) float64 // As [chain.surprise].
	// The share of those bits that can be relied on, for dependence that it lacks.
	trust float64
}

// sameTest looks for whole rows that only one real node has. It adds those that it finds to the seeds.
func (v rowView) sameTest(seeds map[int]int) test {
	t := test{
		key: v.sameKey, subject: "Whole " + v.subject, untested: v.untested,
		title: "Real records whose " + v.noun + " are theirs alone, and are all in the copy",
	}
	if v.untested != "" {
		return t
	}
	n := v.whole.reals
	for _, g := range groupsOf(v.whole.hashes, n).slots {
		if g.isCopy() {
			seeds[int(g.first)] = int(g.last) - n
		}
	}
	unique, surprises := v.whole.unique()
	if unique == nil {
		t.untested = "no real record's " + v.noun + " are its alone"
	}
	t.largest = min(len(unique), v.synthetic.Rows)
	t.describe = func(size int) string { return prose.Count(size, "whole row") }
	t.look = func(ctx context.Context, planted int, src random.Source) (evidence, error) {
		whole := v.whole
		whole.hashes = slices.Clone(whole.hashes)
		for i, row := range sample(unique, planted, src) {
			whole.hashes[n+i] = whole.hashes[row]
		}
		e := whole.judge(unique, surprises)
		e.columns = v.columns
		e.sentence = fmt.Sprintf("It holds %s with exactly the %s of one real record.",
			prose.Count(e.found, "row"), v.noun) + byChance(e.expected)
		return e, ctx.Err()
	}
	return t
}

// unique returns the real rows that no other real row equals, and the surprise of each, by its number.
func (w wholeRows) unique() (rows []int32, surprises []float64) {
	surprises = make([]float64, w.reals)
	for _, g := range groupsOf(w.hashes, w.reals).slots {
		if g.reals == 1 {
			rows = append(rows, g.first)
			surprises[g.first] = w.surprise(int(g.first), int(g.synthetic))
		}
	}
	return rows, surprises
}

// judge weighs the copies against twins, and against the model of the synthetic rows. Twins alone would blame a
// generator that spreads its rows where the real ones are sparse. The model alone would miss a rule among three
// columns.
func (w wholeRows) judge(unique []int32, surprises []float64) evidence {
	n, m := w.reals, len(w.hashes)-w.reals
	pairs := matches{exposures: pairExposures(n, m)}
	for _, g := range groupsOf(w.hashes, n).slots {
		if g.isCopy() {
			pairs.across = append(pairs.across, surprises[g.first])
		}
		for side := range pairs.twins {
			if g.isTwin(side) {
				pairs.twins[side] = append(pairs.twins[side], w.surprise(int(g.first), int(g.synthetic)))
			}
		}
	}
	even := math.Log2(float64(n) * float64(m)) // One pair of rows this surprising is expected to meet.
	grades := []float64{0, even - 4, even, even + 5, even + 12, even + 25, 2*even + 30}
	return strongest(grades, func(grade float64) evidence {
		modelled := func(trust float64) (copies float64) {
			for _, row := range unique {
				if surprises[row] >= grade {
					copies -= math.Expm1(-float64(m) * math.Exp2(-trust*surprises[row]))
				}
			}
			return copies
		}
		c, expected := pairs.from(grade), modelled(1)
		e := evidence{found: c.found, inCopy: len(unique), of: n}
		e.expected = min(float64(len(unique)), c.original.expected())
		e.p = max(c.p(tupleTolerance), poissonTail(c.found, tupleTolerance*expected))
		if pairs.from(grades[0]).outnumbers() || pairs.explainsNone(grades, grade, 10) {
			e.p, e.expected = min(e.p, poissonTail(c.found, expected)), expected
		} else if pairs.explainsNone(grades, grade, 1) {
			e.p, e.expected = min(e.p, poissonTail(c.found, modelled(w.trust))), expected
		}
		return e
	})
}
