package columns

// What is known of a row before a column is drawn, as a code of one byte for each thing.

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/gen/internal/cart"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A number's code is its rank, from 0 to lastCode. A category's is its level, and all further levels have lastCode.
const lastCode, missingCode = 254, 255

// A predictor is a given column, or a part of its times. It holds only values that k people share.
type predictor struct {
	Name     string   `json:"name"`
	Part     string   `json:"part,omitempty"` // A key of timeParts.
	Category bool     `json:"category,omitempty"`
	Levels   []string `json:"levels,omitempty"` // From the commonest down.

	// If nearly all rows have one of a few numbers, these keep their codes however often a synthetic table has them.
	Values []float64 `json:"values,omitempty"`
	Codes  []uint8   `json:"codes,omitempty"`
}

var timeParts = map[string]func(time.Time) int{
	"hour":    time.Time.Hour,
	"weekday": func(t time.Time) int { return (int(t.Weekday()) + 6) % 7 },
	"day":     time.Time.Day,
	"month":   func(t time.Time) int { return int(t.Month()) },
}

// fitPredictors describes the given columns, less free text and those that tell no k people from the rest.
func fitPredictors(known given.Rows, q quorum) (all []predictor) {
	for _, c := range known.Columns.Columns {
		parts := []string{""}
		if c.Kind == table.Date && strings.HasSuffix(c.Name, "@time") {
			parts = append(parts, "hour", "weekday", "day", "month")
		}
		for _, part := range parts {
			p := predictor{Name: c.Name, Part: part, Category: c.Kind == table.Category}
			if p.Category && p.fitLevels(c, q) || !c.HoldsWords() && p.fitValues(p.numbers(c), q) {
				all = append(all, p)
			}
		}
	}
	return all
}

// fitLevels reports whether the predictor is of any use, as fitValues does.
func (p *predictor) fitLevels(c table.Column, q quorum) bool {
	for _, level := range tally(c) {
		if len(p.Levels) < lastCode && q.met(level.rows) {
			p.Levels = append(p.Levels, level.name)
		}
	}
	return p.Levels != nil
}

func (p *predictor) fitValues(values []float64, q quorum) bool {
	if !q.varies(sampleOf(len(values), ridgeRows), func(row int32) float64 { return values[row] }) {
		return false
	}
	sample := sortedSample(values)
	distinct := slices.Compact(slices.Clone(sample))
	if len(distinct) > lastCode {
		return true
	}
	of, codes := make([]int32, len(values)), rankCodes(distinct, sample)
	for row, x := range values {
		of[row] = -1
		if i := sort.SearchFloat64s(distinct, x); i < len(distinct) && distinct[i] == x {
			of[row] = int32(i)
		}
	}
	for i, common := range q.common(of, len(distinct)) {
		if common {
			p.Values, p.Codes = append(p.Values, distinct[i]), append(p.Codes, codes[i])
		}
	}
	if !p.lists(sample) {
		p.Values, p.Codes = nil, nil
	}
	return true
}

// lists reports whether nine in ten of some numbers are among the predictor's values.
func (p *predictor) lists(sample []float64) bool {
	found := 0
	for _, x := range sample {
		if _, ok := slices.BinarySearch(p.Values, x); ok {
			found++
		}
	}
	return found > 0 && 10*found >= 9*len(sample)
}

func (p *predictor) numbers(c table.Column) []float64 {
	values := c.Floats()
	for row := 0; row < len(values) && p.Part != "" && c.Kind == table.Date; row++ {
		if c.Has(row) {
			values[row] = float64(timeParts[p.Part](c.Time(row)))
		}
	}
	return values
}

func (p *predictor) feature(known given.Rows) (cart.Feature, error) {
	c, err := known.Columns.Column(p.Name)
	if err != nil {
		return cart.Feature{}, fmt.Errorf("the model of a table depends on %s, which is not given", prose.Quote(p.Name))
	}
	if p.Category {
		names, of := c.Distinct()
		levels := map[string]int32{}
		for level, name := range slices.Backward(p.Levels) {
			levels[name] = int32(level - lastCode)
		}
		places := make([]int32, len(names))
		for i, name := range names {
			places[i] = lastCode + levels[name]
		}
		return levelFeature(of, places), nil
	}
	values := p.numbers(c)
	sample := sortedSample(values)
	if p.lists(sample) {
		return cart.Feature{Codes: stepCodes(values, p.Values, p.Codes), Ordered: true}, nil
	}
	return cart.Feature{Codes: rankCodes(values, sample), Ordered: true}, nil
}

func (p *predictor) valid() bool {
	return (p.Part == "" || timeParts[p.Part] != nil) && len(p.Levels) <= lastCode && len(p.Values) == len(p.Codes) &&
		slices.IsSorted(p.Values)
}

// levelFeature takes each row's level or -1, and the levels' codes, unless those are their numbers.
func levelFeature(of, codes []int32) cart.Feature {
	f := cart.Feature{Codes: slices.Repeat([]uint8{missingCode}, len(of))}
	for row, level := range of {
		if level >= 0 && codes != nil {
			level = codes[level]
		}
		if level >= 0 {
			f.Codes[row] = uint8(min(level, lastCode))
		}
	}
	return f
}

// sampleOf returns about so many of the numbers below n, or all if there are no more. They ascend, and never change.
func sampleOf(n, most int) []int32 {
	rows, rng := make([]int32, min(n, most)), random.Seed(1).For("sample").Rand()
	for i := range rows {
		lo, hi := i*n/len(rows), (i+1)*n/len(rows)
		rows[i] = int32(lo + rng.IntN(hi-lo))
	}
	return rows
}

// sortedSample returns enough of the numbers that are present to tell their ranks.
func sortedSample(values []float64) (sample []float64) {
	for _, row := range sampleOf(len(values), 1<<15) {
		if !math.IsNaN(values[row]) {
			sample = append(sample, values[row])
		}
	}
	slices.Sort(sample)
	return sample
}

// rankCodes returns the codes of some numbers' middle ranks in a sorted sample.
func rankCodes(values, sample []float64) []uint8 {
	var steps []float64
	var codes []uint8
	for lo, hi := range (ranked{values: sample}).runs {
		if lo == 0 { // What the sample has missed may be a rare flag.
			steps, codes = append(steps, math.Nextafter(sample[0], math.Inf(-1))), append(codes, 0)
		}
		if code := codeOf(float64(lo+hi) / 2 / float64(len(sample))); code != codes[len(codes)-1] {
			steps, codes = append(steps, 0), append(codes, code)
		}
		steps[len(steps)-1] = sample[lo]
	}
	return stepCodes(values, append(steps, math.Inf(1)), append(codes, lastCode))
}

// codeOf returns the code of a rank from 0 to 1.
func codeOf(share float64) uint8 { return uint8(max(0, min(lastCode, share*(lastCode+1)))) }

// stepCodes gives each number the code of the first step that is not below it, or else the last.
func stepCodes(values, steps []float64, codes []uint8) []uint8 {
	coded := make([]uint8, len(values))
	for row, x := range values {
		step := 0
		for size := len(steps); size > 1; size -= size / 2 { // A binary search with no jump to mispredict.
			below := 0
			if steps[step+size/2-1] < x {
				below = 1
			}
			step += below * (size / 2)
		}
		coded[row] = codes[step]
		if math.IsNaN(x) {
			coded[row] = missingCode
		}
	}
	return coded
}

// features returns those of the given columns, the label and the wait for an answer.
func (m *Model) features(known given.Rows, classes []int32) ([]cart.Feature, error) {
	features, errs := make([]cart.Feature, len(m.Given)), make([]error, len(m.Given))
	parallel.Each(len(m.Given), 1, func(b parallel.Block) { features[b.Lo], errs[b.Lo] = m.Given[b.Lo].feature(known) })
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	waits := slices.Repeat([]float64{absent}, len(classes)) // In rows, of the first row that answers each.
	answered := make([]bool, len(known.Answers))
	for row, other := range known.Answers {
		if other != given.None && !answered[other] {
			waits[row], answered[other] = float64(row)-float64(other), true
		}
	}
	wait := cart.Feature{Codes: rankCodes(waits, sortedSample(waits)), Ordered: true, Doubt: 0.5}
	return append(features, levelFeature(classes, nil), wait), nil
}

// furtherFeatures is how many follow those of the given columns.
const furtherFeatures = 2
