package columns

// A row may repeat the very value of an earlier one: the same rent each month, or one customer's card number.
// It tries each of a few repeats in turn, by their chances, and draws a value of its own if it takes none.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// A repeat takes the value of the row before in a chain, or of any earlier row there.
type repeat struct {
	Chain string `json:"chain"`
	Any   bool   `json:"any,omitempty"`
	// Always says that the chain fixes the value, as a route does its distance.
	Always  bool            `json:"always,omitempty"`
	Chances packed[float64] `json:"chances"` // For each leaf.
	// Bars are the changes of level that all but never occur from one row to the next, as from rent to a gift.
	// A row that would make one repeats instead.
	Bars [][2]int32 `json:"bars,omitempty"`
}

// applyRepeats has rows copy earlier ones, where allows lets them.
func applyRepeats(
	repeats []repeat, all chains, spots []spot, leaves []int32, allows func(row, from int) bool, rng *rand.Rand,
) {
	var in chains
	for _, r := range repeats {
		in = append(in, all.named(r.Chain))
	}
	for row := range spots {
		for j, r := range repeats {
			chosen := r.Always || rng.Float64() < r.Chances[leaves[row]]
			if !chosen && r.Bars == nil {
				continue
			}
			from := in[j].earlier(row, r.Any, rng)
			if from == given.None || !r.Always && !allows(row, from) {
				continue
			}
			if chosen || slices.Contains(r.Bars, [2]int32{spots[from].cell, spots[row].cell}) {
				spots[row] = spots[from]
				break
			}
		}
	}
}

// findBars returns the changes that occur under a tenth as often as others do, given the leaves. Those would lead
// one to expect k of them or more.
func (c *column) findBars(in *chain, cells, leaves []int32, k int) (bars [][2]int32) {
	var seen, expected [fewValues + 1][fewValues + 1]float64
	var allSeen, allExpected float64
	for _, row := range sampleOf(len(cells), repeatRows) {
		from, l := in.previous[row], c.Tree.Leaves[leaves[row]]
		if from == given.None {
			continue
		}
		size := float64(num.Sum(l.Counts))
		for i, cell := range l.Cells {
			if cell != cells[from] {
				expected[cells[from]][cell] += float64(l.Counts[i]) / size
				allExpected += float64(l.Counts[i]) / size
			}
		}
		if cells[row] != cells[from] {
			seen[cells[from]][cells[row]]++
			allSeen++
		}
	}
	for from := range c.missingCell() + 1 {
		for to := range c.missingCell() + 1 {
			usual := expected[from][to] * allSeen / allExpected
			if usual >= float64(max(k, 20)) && seen[from][to] < usual/10 {
				bars = append(bars, [2]int32{from, to})
			}
		}
	}
	return bars
}

// A repeatFit finds the chances of repeats by expectation maximisation, on a sample of the rows.
type repeatFit struct {
	values []int32 // Of every row, numbered from 0 up to count.
	count  int
	leaves []int32 // Of every row.
	allows func(row, from int) bool

	rows  []int32
	fresh []float64 // For each of those, the chance of drawing its value without a repeat.
}

// A trial is a repeat, with the chance for each sampled row that it gives the row's value, or -1 if it cannot be taken.
type trial struct {
	repeat
	matches []float32
	equal   float64 // The mean of those chances, whether or not the repeat is allowed.
}

const (
	repeatRows = 50_000
	// leastEvidence is what a repeat must add to the log-likelihood. Chance gives as much about once in 100,000 times.
	leastEvidence = 10
)

// fit returns the repeats that the rows show, with chances for so many leaves.
func (f repeatFit) fit(all chains, leaves int) (repeats []repeat) {
	trials := f.trials(all)
	const stride = 5 // A part of the sample is enough to choose the repeats.
	step := 1 + stride*len(f.rows)/(repeatRows+1)
	best := f.maximise(trials, step)
	for j := range slices.Backward(trials) {
		fewer := slices.Delete(slices.Clone(trials), j, j+1)
		for i := range fewer {
			fewer[i].Chances = slices.Clone(fewer[i].Chances)
		}
		if likelihood := f.maximise(fewer, step); likelihood > best-leastEvidence {
			trials, best = fewer, likelihood
		}
	}
	overall := make([]float64, len(trials))
	for j, t := range trials {
		overall[j], trials[j].Chances = t.Chances[0], slices.Repeat(t.Chances, leaves)
	}
	for i := 0; i < 10 && leaves > 1; i++ {
		f.improve(trials, 1, overall)
	}
	for _, t := range trials {
		t.Always = t.equal >= 0.99 && t.Chain != tableChain
		repeats = append(repeats, t.repeat)
	}
	return repeats
}

// trials returns those that match at least 1 in 100 rows that they could, the likeliest first.
func (f repeatFit) trials(all chains) (trials []trial) {
	for _, c := range all {
		for _, anyRow := range c.repeatWays() {
			t := trial{repeat: repeat{Chain: c.Name, Any: anyRow, Chances: []float64{0.2}}}
			matches, sum, possible := c.matches(anyRow, f.values, f.count), 0.0, 0.0
			for _, row := range f.rows {
				match := matches[row]
				if match >= 0 {
					sum, possible = sum+float64(match), possible+1
				}
				if match == 0 && !anyRow && !f.allows(int(row), c.earlier(int(row), false, nil)) {
					match = -1
				}
				t.matches = append(t.matches, match)
			}
			if t.equal = sum / possible; t.equal >= 0.01 || t.equal > 0 && c.Name == tableChain {
				trials = append(trials, t)
			}
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(b.equal, a.equal) })
	return trials
}

// maximise fits one chance for each trial, and returns the log-likelihood of every so many rows.
func (f repeatFit) maximise(trials []trial, step int) (likelihood float64) {
	for range 40 {
		before := likelihood
		if likelihood = f.improve(trials, step, nil); math.Abs(likelihood-before) < 0.2 {
			break
		}
	}
	return likelihood
}

// improve takes one step of expectation maximisation, and returns the log-likelihood before it. If there are priors,
// each leaf has its own chances, and counts two more rows with those.
func (f repeatFit) improve(trials []trial, step int, priors []float64) (likelihood float64) {
	taken, reached := make([][]float64, len(trials)), make([][]float64, len(trials))
	for j, t := range trials {
		taken[j], reached[j] = make([]float64, len(t.Chances)), make([]float64, len(t.Chances))
	}
	parts := make([]float64, len(trials))
	for i := 0; i < len(f.rows); i += step {
		leaf, left, total := int32(0), 1.0, 0.0
		if priors != nil {
			leaf = f.leaves[f.rows[i]]
		}
		for j := range trials {
			if t := &trials[j]; t.matches[i] >= 0 {
				parts[j] = left * t.Chances[leaf] * float64(t.matches[i])
				left, total = left*(1-t.Chances[leaf]), total+parts[j]
			}
		}
		total += left * f.fresh[i]
		likelihood += math.Log(total)
		left = 1
		for j := range trials {
			if trials[j].matches[i] >= 0 {
				reached[j][leaf] += left
				taken[j][leaf] += parts[j] / total
				left -= parts[j] / total
			}
		}
	}
	for j, t := range trials {
		for leaf := range t.Chances {
			if priors != nil {
				taken[j][leaf], reached[j][leaf] = taken[j][leaf]+2*priors[j], reached[j][leaf]+2
			}
			t.Chances[leaf] = min(taken[j][leaf]/max(reached[j][leaf], 1e-9), 0.9999)
		}
	}
	return likelihood
}

// unlikely is the chance of a value that nothing explains.
const unlikely = 1e-9

func always(_, _ int) bool { return true }

// fitNameRepeats returns how a column of made-up values repeats them. Each row has a value from 0 up to a count,
// in order of first appearance, or -1.
func fitNameRepeats(of []int32, count int, all chains) []repeat {
	f := repeatFit{values: slices.Clone(of), count: count, allows: always, rows: sampleOf(len(of), repeatRows)}
	isFirst, seen := make([]bool, len(of)), int32(0)
	for row, value := range of {
		switch isFirst[row] = value == seen || value < 0; {
		case value < 0: // As a value of its own, it repeats nothing.
			f.values[row] = int32(f.count)
			f.count++
		case value == seen:
			seen++
		}
	}
	if f.count == len(of) {
		return nil
	}
	f.rows = slices.DeleteFunc(f.rows, func(row int32) bool { return of[row] < 0 })
	for _, row := range f.rows {
		f.fresh = append(f.fresh, map[bool]float64{true: 1, false: unlikely}[isFirst[row]])
	}
	return f.fit(all.withTable(len(of)), 1)
}

// drawNameRepeats returns for each of n rows the number of its made-up value.
func drawNameRepeats(repeats []repeat, all chains, n int, rng *rand.Rand) []float64 {
	spots, values := make([]spot, n), make([]float64, n)
	for row := range spots {
		spots[row].cell = int32(row)
	}
	applyRepeats(repeats, all.withTable(n), spots, make([]int32, n), always, rng)
	for row, s := range spots {
		values[row] = float64(s.cell)
	}
	return values
}

func validRepeats(repeats []repeat, leaves int) bool {
	return !slices.ContainsFunc(repeats, func(r repeat) bool { return len(r.Chances) != leaves })
}
