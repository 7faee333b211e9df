package leak

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/random"
)

// nearGrades are leads, as in an [approach].
var nearGrades = []float64{2.5, 4, 6, 8, 11, 15, 20, 30}

// Nearness holds how near the rows of both graphs come to their own graph's and to the other's.
// The original's are first.
type nearness struct {
	rowView
	real           rows.Index
	within, across [2][]approach
	scheduled      []float64 // The best leads of the moved rows, ascending. A timetable explains so many.
	scheduledBulk  [2]int    // What [nearness.bulk] finds among the moved rows.
}

// nearTest looks for synthetic rows that are too near to real ones. It adds those that single one out to the seeds.
func (v rowView) nearTest(ctx context.Context, seeds map[int]int) (_ test, err error) {
	const fewestRows, mostPlanted = 30, 5000
	t := test{
		key: v.nearKey, subject: "Nearly copied " + v.subject, untested: v.untested,
		title: "Real records that a synthetic row comes much nearer to than to any other",
	}
	if t.untested == "" && v.original.Rows < fewestRows {
		t.untested = "the original has too few nodes"
	}
	if t.untested != "" {
		return t, nil
	}
	near := nearness{rowView: v, real: v.indexOf(ctx, v.original)}
	if near.within[0], err = v.approaches(ctx, near.real, v.original, true); err != nil {
		return t, err
	}
	if near, err = near.to(ctx, v.synthetic); err != nil {
		return t, err
	}
	if v.moved.Rows > 0 {
		moved, err := near.to(ctx, v.moved)
		if err != nil {
			return t, err
		}
		near.scheduled = slices.Sorted(slices.Values(bestLeads(moved.across[1], v.original.Rows)))
		moved.synthetic = v.moved
		for i, e := range moved.bulk() {
			near.scheduledBulk[i] = e.found
		}
	}
	for w, a := range near.across[1] {
		if a.lead >= nearGrades[2] {
			seeds[a.row] = w
		}
	}
	t.largest = min(v.original.Rows, v.synthetic.Rows, mostPlanted)
	t.describe = func(size int) string { return prose.Count(size, "row") + ", " + v.blurred }
	t.look = near.withCopies
	return t, nil
}

// to fills in all that depends on the synthetic rows.
func (near nearness) to(ctx context.Context, synthetic graph.Matrix) (_ nearness, err error) {
	other := near.indexOf(ctx, synthetic)
	if near.within[1], err = near.approaches(ctx, other, synthetic, true); err != nil {
		return near, err
	}
	if near.across[0], err = near.approaches(ctx, other, near.original, false); err != nil {
		return near, err
	}
	near.across[1], err = near.approaches(ctx, near.real, synthetic, false)
	return near, err
}

// withCopies judges the rows, once the first so many are blurred copies. A few copies hardly change how near the other
// rows come, so it searches for those again only if the copies are many and do not stand out by themselves.
func (near nearness) withCopies(ctx context.Context, planted int, src random.Source) (evidence, error) {
	copies, rng := graph.NewMatrix(planted, near.original.Cols), src.For("blur").Rand()
	for i, row := range src.Shuffled(near.original.Rows)[:planted] {
		copy(copies.Row(i), near.original.Row(int(row)))
		near.blur(copies.Row(i), rng)
	}
	own, err := near.approaches(ctx, near.real, copies, false)
	near.across[1] = append(own, near.across[1][planted:]...)
	if e := near.judge(); err != nil || e.leaks() || 10*planted < near.synthetic.Rows {
		return e, err
	}
	copies.Rows, copies.Data = near.synthetic.Rows, append(copies.Data, near.synthetic.Data[len(copies.Data):]...)
	near, err = near.to(ctx, copies)
	return near.judge(), err
}

// judge returns the strongest of three kinds of evidence, which share the test's false alarms.
func (near nearness) judge() evidence {
	e := near.singledOut()
	e.sentence = fmt.Sprintf("It holds %s so near to one real record's %s that they single it out.",
		prose.Count(e.found, "row"), near.noun) + byChance(e.expected)
	for _, bulk := range near.bulk() {
		if 3*bulk.p < min(3*e.p, Threshold*borderline) && 3*e.p > Threshold/borderline {
			e = bulk
			e.sentence = "Many of its rows are blurred copies: their " + near.noun +
				" are nearer to real records than those of other people would be."
		}
	}
	e.p = min(1, 3*e.p)
	e.of, e.inCopy, e.columns = near.original.Rows, near.original.Rows, near.columns
	return e
}

// bulk returns the evidence that many rows are a little too near, beyond any that a timetable explains.
func (near nearness) bulk() []evidence {
	const tolerance = 1.15
	all := []evidence{near.acrossShare(), near.meanLead()}
	for i, e := range all {
		if timetable := (control{float64(near.scheduledBulk[i]), 1}); timetable.matches > e.expected {
			all[i].p, all[i].expected = max(e.p, timetable.p(e.found, tolerance)), timetable.matches
		}
	}
	return all
}

// singledOut counts the real rows to which some synthetic row has a great lead.
func (near nearness) singledOut() evidence {
	const tolerance, fewestScheduled = 1.3, 5
	n, m := near.original.Rows, near.synthetic.Rows
	pairs := matches{across: bestLeads(near.across[1], n), exposures: pairExposures(n, m), mutual: true}
	pairs.exposures[1] = min(pairs.exposures[1], 0.5) // Leads are as common in a graph of any size.
	slices.Sort(pairs.across)
	for side, within := range near.within {
		for _, a := range within {
			if a.lead >= nearGrades[0] {
				pairs.twins[side] = append(pairs.twins[side], a.lead)
			}
		}
	}
	return strongest(nearGrades, func(grade float64) evidence {
		c := pairs.from(grade)
		e := evidence{found: c.found, expected: min(float64(n), c.original.expected()), p: c.p(tolerance)}
		if c.found > 0 && pairs.explainsNone(nearGrades, grade, 1) {
			e.expected = float64(m) * chanceOfLead(pairs.across[n-c.found])
			e.p = min(e.p, poissonTail(c.found, e.expected))
		}
		if below, _ := slices.BinarySearch(near.scheduled, grade); len(near.scheduled)-below >= fewestScheduled {
			timetable := control{float64(len(near.scheduled) - below), 1}
			e.p, e.expected = max(e.p, timetable.p(c.found, tolerance)), max(e.expected, timetable.expected())
		}
		return e
	})
}

// chanceOfLead bounds the chance of a lead. Its tail is heavier than exponential, as the spacing is only estimated.
func chanceOfLead(lead float64) float64 {
	const freedom, scale = 60, 1.3
	return math.Pow(1+lead/(freedom*scale), -freedom)
}

// acrossShare counts the rows whose nearest is in the other graph. The two graphs' shares of such rows sum to 1 if they
// are draws from one population, and to less if they are from two. Only copying makes the sum greater.
//
// Reference: Schilling, JASA 81(395), 1986; Henze, Annals of Statistics 16(2), 1988.
func (near nearness) acrossShare() evidence {
	const tolerance, dependence = 0.06, 1.7 // Rows are often each other's nearest, which raises the variance.
	var shares [2]float64
	variance := 0.0
	for side, within := range near.within {
		for q, a := range within {
			if b := near.across[side][q]; a.row >= 0 && b.row >= 0 {
				shares[side] += (indicator(b.distance < a.distance) + indicator(b.distance <= a.distance)) / 2
			}
		}
		shares[side] /= float64(len(within))
		variance += dependence / 4 / float64(len(within))
	}
	n := float64(near.original.Rows)
	p := distuv.UnitNormal.Survival((shares[0] + shares[1] - 1 - tolerance) / math.Sqrt(variance))
	return evidence{found: int(n * shares[0]), expected: n * (1 - shares[1]), p: p}
}

// meanLead compares the leads of synthetic rows to each real row with those of the other real rows. It finds copies
// under so much noise that the synthetic rows are spread more widely than the real ones.
func (near nearness) meanLead() evidence {
	const tolerance, ceiling = 1.25, 6
	n := near.original.Rows
	compared := min(n, near.synthetic.Rows)
	theirs, own := bestLeads(near.across[1][:compared], n), bestLeads(near.within[0], n)
	scale := float64(compared) / float64(n)
	e := evidence{found: atLeast(theirs, 1), expected: scale * float64(atLeast(own, 1))}
	for u := range n {
		theirs[u], own[u] = min(theirs[u], ceiling), min(own[u], ceiling)
	}
	// Fewer queries seldom share a nearest row, so the leads fall by less than they.
	scale = tolerance * math.Sqrt(scale)
	excess := stat.Mean(theirs, nil) - scale*stat.Mean(own, nil)
	variance := (stat.Variance(theirs, nil) + 2*scale*scale*stat.Variance(own, nil) + 0.1) / float64(n)
	e.p = distuv.UnitNormal.Survival(excess / math.Sqrt(variance))
	return e
}
