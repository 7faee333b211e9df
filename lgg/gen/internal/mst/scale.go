package mst

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/table"
)

// A scale gives each value of a column a whole number, its key, in the order of the values. That is the index of a
// level, a count of steps such as cents or days, or the bits of a real number that has any number of decimals.
type scale struct {
	Kind     table.Kind `json:"kind"`
	Levels   []string   `json:"levels,omitempty"`
	Decimals int        `json:"decimals,omitempty"` // Of a real number, or anyDecimals.
	Step     int64      `json:"step,omitempty"`     // Of a date, in microseconds.
	Layout   string     `json:"layout,omitempty"`
}

const (
	anyDecimals = 7 // This stands for any more than six.
	day         = 24 * 60 * 60 * 1_000_000
	noLevel     = -1 // The key of a word that is not among the levels.
)

func (s scale) hasLevels() bool { return s.Kind == table.Category || s.Kind == table.Boolean }

func (s scale) isContinuous() bool { return s.Kind == table.Real && s.Decimals == anyDecimals }

func (s scale) isValid() bool {
	return s.Kind != table.Text && s.Decimals >= 0 && s.Decimals <= anyDecimals &&
		(s.Kind != table.Date || slices.Contains(steps, s.Step))
}

// limits returns the least and the greatest key.
func (s scale) limits() (least, greatest int64) {
	switch {
	case s.hasLevels():
		return 0, int64(len(s.Levels)) - 1
	case s.Kind == table.Date:
		first, end := time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)
		return first.UnixMicro() / s.Step, end.UnixMicro()/s.Step - 1
	case s.isContinuous():
		return s.keyOfNumber(-math.MaxFloat64), s.keyOfNumber(math.MaxFloat64)
	}
	return -math.MaxInt64, math.MaxInt64
}

// keyOfNumber returns the key nearest to a value as [table.Column.Number] counts it.
func (s scale) keyOfNumber(x float64) int64 {
	switch {
	case s.isContinuous() && x < 0:
		return -s.keyOfNumber(-x)
	case s.isContinuous():
		return int64(math.Float64bits(min(math.Abs(x), math.MaxFloat64)))
	case s.Kind == table.Date:
		x *= float64(day / s.Step)
	default:
		x *= math.Pow10(s.Decimals)
	}
	const greatest = 1<<63 - 1024 // That both types hold.
	return int64(max(-greatest, min(math.Round(x), greatest)))
}

// number undoes keyOfNumber.
func (s scale) number(key int64) float64 {
	switch {
	case s.isContinuous() && key < 0:
		return -s.number(-key)
	case s.isContinuous():
		return math.Float64frombits(uint64(key))
	case s.Kind == table.Date:
		return float64(key) / float64(day/s.Step)
	}
	return float64(key) / math.Pow10(s.Decimals)
}

// span returns the least and the greatest key within a declared range, or else the limits.
// They cross if the range lies between two keys.
func (s scale) span(known *table.Known) (least, greatest int64) {
	least, greatest = s.limits()
	if known == nil || len(known.Range) == 0 {
		return least, greatest
	}
	low, high := slices.Min(known.Range), slices.Max(known.Range)
	first, last := s.keyOfNumber(low), s.keyOfNumber(high)
	if s.number(first) < low {
		first++
	}
	if s.number(last) > high {
		last--
	}
	return max(least, first), min(greatest, last)
}

// reader returns the function that gives a row's key, from its own value alone, or false if it is missing.
// Among numbers and dates, so is text that is neither.
func (s scale) reader(c table.Column) func(row int) (key int64, ok bool) {
	if s.hasLevels() && c.Kind != table.Boolean {
		return s.levelReader(c)
	}
	return func(row int) (int64, bool) {
		switch {
		case !c.Has(row):
			return 0, false
		case c.Kind == table.Text:
			return s.parse(strings.TrimSpace(c.Texts[row]))
		case c.Kind == table.Real:
			return s.keyOfNumber(c.Reals[row]), true
		case s.Kind == table.Date:
			return s.keyOfTime(c.Integers[row]), true
		}
		return c.Integers[row], true
	}
}

func (s scale) levelReader(c table.Column) func(row int) (key int64, ok bool) {
	keys := map[string]int64{}
	for i, level := range s.Levels {
		keys[level] = int64(i)
	}
	if s.Kind == table.Boolean {
		for _, pair := range truths {
			keys[pair[0]], keys[pair[1]] = 0, 1
		}
	}
	return func(row int) (int64, bool) {
		word := wordAt(c, row)
		if key, ok := keys[word]; ok {
			return key, true
		}
		return noLevel, word != "" && s.Kind != table.Boolean
	}
}

// wordAt returns a row's value as a level, or "" if it is missing.
func wordAt(c table.Column, row int) string {
	word := strings.ToValidUTF8(c.Cell(row), "\uFFFD") // A stored model could hold nothing else.
	if c.Kind == table.Text {
		return strings.TrimSpace(word)
	}
	return word
}

func (s scale) parse(text string) (key int64, ok bool) {
	if s.Kind == table.Date {
		micros, _, ok := parseTime(text)
		return s.keyOfTime(micros), ok
	}
	x, ok := parseNumber(text)
	if ok && s.Kind == table.Integer && math.Abs(x) >= 1<<53 {
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
			return whole, true
		}
	}
	return s.keyOfNumber(x), ok
}

// keyOfTime rounds down.
func (s scale) keyOfTime(micros int64) int64 {
	if micros%s.Step < 0 {
		return micros/s.Step - 1
	}
	return micros / s.Step
}

// write stores the value of a key in a row.
func (s scale) write(c *table.Column, row int, key int64) {
	switch s.Kind {
	case table.Real:
		c.Reals[row] = s.number(key)
	case table.Date:
		c.Integers[row] = key * s.Step
	default:
		c.Integers[row] = key
	}
}
