package leak

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

const (
	mostCombined       = 8   // The most columns in a combination.
	mostJudged         = 12  // Of each size, that are weighed in full.
	tupleTolerance     = 1.5 // How many times an honest draw's matches a fitted generator may have.
	fewestCombinations = 300 // Of each size, that a search tries, however many rows there are.
)

// A combination is a few fields, with how the two graphs meet in them.
type combination struct {
	fields []int
	count
	unique  int     // The real rows that no other real row agrees with.
	meeting int     // The real rows that some synthetic row agrees with.
	byTwins float64 // The p-value against twins, for this combination alone.
	promise float64 // By how many standard errors rows agree more across the graphs than within them.
}

// combinationTest looks for a few columns that were copied together, among others that were not.
func combinationTest(coded fields) test {
	t := test{
		key: Combinations, subject: "Combinations of columns",
		title: "Real records that a few columns single out, and whose values in those occur together",
	}
	if len(coded.all) < 3 {
		t.untested = "the graphs share fewer than three columns of numbers, dates or categories"
		return t
	}
	const plantedFields = 3
	width, synthetic := len(coded.all), len(coded.all[0].codes)-coded.reals
	t.largest = min(coded.reals, synthetic)
	t.describe = func(size int) string {
		return prose.List(coded.names([]int{0, 1, 2})) + " together, of " + prose.Count(size, "real record")
	}
	t.look = func(ctx context.Context, planted int, src random.Source) (evidence, error) {
		own := fields{slices.Clone(coded.all), coded.reals}
		for j := 0; j < plantedFields && planted > 0; j++ {
			own.all[j].codes = slices.Clone(own.all[j].codes)
			for i, row := range src.Shuffled(coded.reals)[:planted] {
				own.all[j].codes[coded.reals+i] = own.all[j].codes[row]
			}
		}
		if planted > 0 && combin.Binomial(width, plantedFields) <= coded.affordable() {
			own.all = own.all[:plantedFields] // The full search would try these, so it would find no less.
		}
		return own.search(ctx, width)
	}
	return t
}

// affordable returns how many combinations of each size a search tries.
func (coded fields) affordable() int {
	return max(fewestCombinations, 4_000_000/len(coded.all[0].codes))
}

func (coded fields) names(some []int) (names []string) {
	for _, j := range some {
		names = append(names, coded.all[j].name)
	}
	return names
}

// search is a beam search. It tries all combinations of a size if it can afford to, and otherwise those that extend the
// most promising smaller ones. The p-value allows for every combination of so many columns, tried or not.
func (coded fields) search(ctx context.Context, columns int) (evidence, error) {
	best := evidence{p: 2}
	var winner combination
	beam := make([]combination, len(coded.all))
	for j := range beam {
		beam[j].fields = []int{j}
	}
	sizes := min(mostCombined, columns)
	for size := 1; size <= sizes && len(beam) > 0; size++ {
		if err := coded.measure(ctx, beam); err != nil {
			return best, err
		}
		slices.SortStableFunc(beam, func(a, b combination) int { return cmp.Compare(b.promise, a.promise) })
		likeliest := slices.Clone(beam)
		slices.SortStableFunc(likeliest, func(a, b combination) int { return cmp.Compare(a.byTwins, b.byTwins) })
		tried := float64(sizes-1) * combin.GeneralizedBinomial(float64(columns), float64(size))
		for _, c := range likeliest[:min(len(beam), mostJudged)] {
			if size == 1 || best.p < Threshold/borderline {
				break
			}
			if e := coded.judge(c, tried); e.p < best.p {
				best, winner = e, c
			}
		}
		if best.p < Threshold/borderline {
			break
		}
		beam = coded.extended(beam)
	}
	if best.leaks() {
		best.columns = coded.names(coded.agreeing(winner.fields))
		best.sentence = fmt.Sprintf("It holds the values of %s together in %s, where they single each one out.",
			prose.Count(best.found, "real record"), prose.List(best.columns)) + byChance(best.expected)
	}
	return best, nil
}

// judge weighs one of so many combinations. Many matches must beat both twins and shuffled columns.
// A few may do if there are no twins, and a model of the rows says that they are far beyond chance.
func (coded fields) judge(c combination, tried float64) evidence {
	const fewest = 5
	e := evidence{found: c.found, of: coded.reals, inCopy: c.unique, expected: c.original.expected()}
	e.p = min(1, tried*c.byTwins)
	few := e.p > Threshold/borderline && c.found >= fewest && c.unexplained(fewest)
	if e.p >= Threshold*borderline && !few {
		return e
	}
	shuffled := coded.shuffled(c.fields)
	e.p, e.expected = min(1, max(e.p, tried*shuffled.p(c.found, 1.2))), max(e.expected, shuffled.expected())
	if few && shuffled.expected() < 0.6*float64(c.found) {
		whole := fields{coded.pick(c.fields), coded.reals}.whole()
		unique, surprises := whole.unique()
		for row := range surprises { // Among so many combinations, some have dependence that the model lacks.
			surprises[row] *= 0.9
		}
		e.p = min(e.p, tried*whole.judge(unique, surprises).p)
	}
	return e
}

func (coded fields) pick(some []int) (picked []field) {
	for _, j := range some {
		picked = append(picked, coded.all[j])
	}
	return picked
}

// measure fills in combinations from their fields.
func (coded fields) measure(ctx context.Context, beam []combination) error {
	n, m := float64(coded.reals), float64(len(coded.all[0].codes)-coded.reals)
	exposures, scratch := pairExposures(int(n), int(m)), make([]groups, parallel.Workers())
	return parallel.For(ctx, len(beam), 1, func(b parallel.Block) {
		c := &beam[b.Lo]
		c.original.exposure, c.synthetic.exposure = exposures[0], exposures[1]
		scratch[b.Worker].fill(hashesOf(coded.pick(c.fields)), coded.reals)
		var across, within float64
		for _, g := range scratch[b.Worker].slots {
			reals, synthetic := float64(g.reals), float64(g.synthetic)
			if reals+synthetic < 2 {
				c.unique += int(g.reals)
				continue
			}
			across += reals * synthetic / (n * m)
			within += (reals*(reals-1)/max(1, n*(n-1)) + synthetic*(synthetic-1)/max(1, m*(m-1))) / 2
			c.meeting += int(g.reals * min(1, g.synthetic))
			c.found += int(indicator(g.isCopy()))
			c.original.matches += indicator(g.isTwin(0))
			c.synthetic.matches += indicator(g.isTwin(1))
		}
		c.unique += c.found
		c.byTwins = c.p(tupleTolerance)
		c.promise = (across - within) / math.Sqrt((across+within+1/(n*m))/(n*m))
	})
}

// extended returns the combinations with one more field, those of the earliest first, as far as it can afford.
// It passes over one in which too few rows meet for any extension to tell.
func (coded fields) extended(beam []combination) (next []combination) {
	const fewestMeeting = 5
	seen := map[string]bool{}
	for _, c := range beam {
		for j := 0; j < len(coded.all) && c.meeting >= fewestMeeting && len(next) < coded.affordable(); j++ {
			place, has := slices.BinarySearch(c.fields, j)
			wider := slices.Insert(slices.Clone(c.fields), place, j)
			if key := fmt.Sprint(wider); !has && !seen[key] {
				seen[key] = true
				next = append(next, combination{fields: wider})
			}
		}
	}
	return next
}

// shuffled counts the copies that remain when one of some fields, or half of them, is moved to other synthetic rows,
// for the part that leaves most. Those are explained by the parts alone, and not by their being together.
// It counts those that a timetable explains instead, if they are more.
func (coded fields) shuffled(some []int) control {
	const rounds = 3
	most := control{exposure: rounds}
	if t := (fields{coded.pick(some), coded.reals}).timetable(); t.partners != nil {
		for _, g := range groupsOf(hashesOf(t.movedFields()), coded.reals).slots {
			most.matches += rounds * indicator(g.isCopy())
		}
	}
	for _, moved := range slices.Compact([]int{1, len(some) / 2}) {
		for start := range some {
			copies := 0.0
			for round := range rounds {
				picked := coded.pick(slices.Concat(some[start:], some[:start]))
				order := stream.For("shuffle").At(round).Shuffled(len(picked[0].codes) - coded.reals)
				for i, f := range picked[:moved] {
					picked[i].codes = slices.Clone(f.codes)
					for row, from := range order {
						picked[i].codes[coded.reals+row] = f.codes[coded.reals+int(from)]
					}
				}
				for _, g := range groupsOf(hashesOf(picked), coded.reals).slots {
					copies += indicator(g.isCopy())
				}
			}
			most.matches = max(most.matches, copies)
		}
	}
	return most
}

// agreeing returns some fields, and the others in which the rows that match in those agree far more than chance.
func (coded fields) agreeing(some []int) (all []int) {
	copies := slices.DeleteFunc(groupsOf(hashesOf(coded.pick(some)), coded.reals).slots, func(g group) bool {
		return !g.isCopy()
	})
	for j, f := range coded.all {
		counts := f.tally(f.codes[coded.reals:])
		var agree, expected, variance float64
		for _, g := range copies {
			chance := float64(counts[f.codes[g.first]]) / float64(len(f.codes)-coded.reals)
			agree += indicator(f.codes[g.first] == f.codes[g.last])
			expected, variance = expected+chance, variance+chance*(1-chance)
		}
		if excess := agree - expected; slices.Contains(some, j) ||
			excess > 4*math.Sqrt(variance) && 4*excess > float64(len(copies))-expected {
			all = append(all, j)
		}
	}
	return all
}
