package mst

// A cell's form follows from that cell alone, and the list of forms is public. So a row adds 1 to one count of the
// histogram of forms, which has sensitivity 1. A column's kind, decimals and layout are read off its noisy copy.

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/table"
)

// truths are the ways to write false and true.
var truths = [...][2]string{
	{"false", "true"}, {"False", "True"}, {"FALSE", "TRUE"}, {"no", "yes"}, {"No", "Yes"}, {"NO", "YES"},
}

// layouts are those of ISO 8601, with a space or a T. The first is read only in the years 1900 to 2099.
var layouts = [...]string{
	"20060102", time.DateOnly, "2006-01-02 15:04:05.999999", "2006-01-02T15:04:05.999999",
	"2006-01-02T15:04:05.999999Z07:00", "2006-01-02 15:04:05.999999Z07:00", "2006-01-02 15:04", "2006-01-02T15:04",
	"15:04:05.999999", "15:04",
}

// steps are a day, an hour, a minute, a second, a millisecond and a microsecond.
var steps = []int64{day, 3_600_000_000, 60_000_000, 1_000_000, 1000, 1}

// The forms.
const (
	noValue     = 0
	wordForm    = 1
	firstTruth  = 2                             // One for each spelling.
	firstNumber = firstTruth + len(truths)      // One for each number of decimals.
	firstDate   = firstNumber + anyDecimals + 1 // One for each layout and step.
)

// countForms returns the number of a column's cells of each form.
func countForms(c table.Column) []int {
	counts := make([]int, firstDate+len(layouts)*len(steps))
	for row := range c.Len() {
		switch {
		case !c.Has(row):
			counts[noValue]++
		case c.Kind == table.Text:
			counts[formOfText(strings.TrimSpace(c.Texts[row]))]++
		case c.Kind == table.Real:
			counts[formOfNumber(c.Reals[row])]++
		case c.Kind == table.Date:
			counts[formOfTime(c.Integers[row], 0)]++
		default:
			counts[firstNumber]++
		}
	}
	return counts
}

func formOfText(text string) int {
	if micros, layout, ok := parseTime(text); ok {
		return formOfTime(micros, layout)
	}
	if x, ok := parseNumber(text); ok {
		if isCode := len(text) > 1 && text[0] == '0' && isDigit(text[1]); isCode {
			return wordForm
		}
		return formOfNumber(x)
	}
	for i, pair := range truths {
		if text == pair[0] || text == pair[1] {
			return firstTruth + i
		}
	}
	switch strings.ToLower(text) {
	case "", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "nil", `\n`, ".", "-", "?", "inf", "-inf":
		return noValue
	}
	return wordForm
}

func formOfNumber(x float64) int {
	for decimals := range anyDecimals {
		power := math.Pow10(decimals)
		if whole := math.Round(x * power); whole/power == x && math.Abs(whole) < 1<<63 {
			return firstNumber + decimals
		}
	}
	return firstNumber + anyDecimals
}

func formOfTime(micros int64, layout int) int {
	return firstDate + layout*len(steps) + slices.IndexFunc(steps, func(step int64) bool { return micros%step == 0 })
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// parseNumber reads a finite number in decimal digits, with a point and an exponent or without.
func parseNumber(text string) (x float64, ok bool) {
	if text == "" || strings.Trim(text, "0123456789+-.eE") != "" {
		return 0, false
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

// parseTime returns the microseconds since 1970, and the index of the layout. A time of day falls on the first day.
func parseTime(text string) (micros int64, layout int, ok bool) {
	if len(text) == len(layouts[0]) && "19" <= text && text < "21" && isDigit(text[2]) {
		t, err := time.Parse(layouts[0], text)
		return t.UnixMicro(), 0, err == nil
	}
	if len(text) < len("15:04") || !isDigit(text[0]) || text[2] != ':' && text[4] != '-' {
		return 0, 0, false
	}
	for i, layout := range layouts {
		if i == 0 || len(text) > 10 && (len(layout) < 11 || text[4] == '-' && text[10] != layout[10]) {
			continue // It would fail, and slowly.
		}
		if t, err := time.Parse(layout, text); err == nil {
			if text[2] == ':' {
				t = t.AddDate(1970, 0, 0)
			}
			return t.UnixMicro(), i, true
		}
	}
	return 0, 0, false
}

// forms holds the noisy number of a column's cells of each form, or 0 where noise could explain it.
type forms []float64

// buyForms measures the forms cheaply, and again at more cost if the commonest does not stand far above the noise.
func buyForms(c table.Column, purse *allowance) (forms, error) {
	counts := countForms(c)
	noisy, err := measure(counts, purse.take("a column's kind", 8))
	if err != nil {
		return nil, err
	}
	if slices.Max(noisy.values) < 4*certain*math.Sqrt(noisy.variances[0]) {
		again, err := measure(counts, purse.take("a column's kind", 25))
		if err != nil {
			return nil, err
		}
		noisy.combine(again)
	}
	for form := range noisy.values {
		if !noisy.exceeds(form, form+1, certain) {
			noisy.values[form] = 0
		}
	}
	return noisy.values, nil
}

func (f forms) words() float64   { return f[wordForm] }
func (f forms) truths() float64  { return sum(f[firstTruth:firstNumber]) }
func (f forms) numbers() float64 { return sum(f[firstNumber:firstDate]) }
func (f forms) dates() float64   { return sum(f[firstDate:]) }
func (f forms) filled() float64  { return sum(f[wordForm:]) }

func (f forms) truthScale() scale {
	return scale{Kind: table.Boolean, Levels: slices.Clone(truths[largest(f[firstTruth:firstNumber])][:])}
}

// numberScale has the most decimals that are common. Without any, it is of integers.
func (f forms) numberScale() scale {
	for decimals := anyDecimals; decimals > 0; decimals-- {
		if f[firstNumber+decimals] > 0 {
			return scale{Kind: table.Real, Decimals: decimals}
		}
	}
	return scale{Kind: table.Integer}
}

// dateScale has the commonest layout, and the shortest step that is common in it.
func (f forms) dateScale() scale {
	layout := largest(f[firstDate:]) / len(steps)
	s := scale{Kind: table.Date, Layout: layouts[layout], Step: day}
	for i, step := range steps {
		if f[firstDate+layout*len(steps)+i] > 0 {
			s.Step = step
		}
	}
	return s
}
