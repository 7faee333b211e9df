package frame

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A function gives a value for each row or, if it sums up, for each group.
type function struct {
	// usage names its arguments. The last is optional if it ends in ?, and is typed as a value if it starts with #.
	usage string
	apply func(args []value, groups [][]int) (table.Column, error)
}

var rowFunctions = map[string]function{
	"abs":   {"x", absolute},
	"ceil":  {"x", rounding(math.Ceil)},
	"floor": {"x", rounding(math.Floor)},
	"round": {"x, #decimals?", rounding(math.RoundToEven)},
	"exp":   {"x", ofReals(math.Exp)},
	"log":   {"x", ofReals(math.Log)},
	"log10": {"x", ofReals(log10)},
	"sqrt":  {"x", ofReals(math.Sqrt)},

	"isna":   {"x", presence(false)},
	"notna":  {"x", presence(true)},
	"fillna": {"x, other", fill},
	"if":     {"condition, x, otherwise", choose},

	"contains":   {"text, #pattern", matching(func(pattern string) string { return pattern })},
	"startswith": {"text, #start", matching(func(start string) string { return "^" + regexp.QuoteMeta(start) })},
	"endswith":   {"text, #end", matching(func(end string) string { return regexp.QuoteMeta(end) + "$" })},
	"extract":    {"text, #pattern", extract},
	"len":        {"text", length},
	"lower":      {"text", lower},

	"year":    {"date", ofDates(time.Time.Year)},
	"month":   {"date", ofDates(func(t time.Time) int { return int(t.Month()) })},
	"day":     {"date", ofDates(time.Time.Day)},
	"weekday": {"date", ofDates(func(t time.Time) int { return int(t.Weekday()+6) % 7 })}, // Monday is 0.
	"hour":    {"date", ofDates(time.Time.Hour)},
	"start":   {"date, #period", start},
}

func (s scope) call(name string, args []value) (value, error) {
	word := strings.ToLower(name)
	f, isOfGroups := groupFunctions[word]
	if !isOfGroups {
		f = rowFunctions[word]
	}
	if f.apply == nil {
		return value{}, unknownFunction(name)
	}
	most := strings.Count(f.usage, ",") + 1
	isFixed := strings.Contains(f.usage, "#") && len(args) == most
	if len(args) > most || len(args) < most-strings.Count(f.usage, "?") || isFixed && !args[most-1].literal {
		return value{}, fmt.Errorf("%s is written as %[1]s(%s)%s", word,
			strings.NewReplacer("#", "", "?", "").Replace(f.usage), either(isFixed, ", with a plain value last", ""))
	}
	v := s.align(args)
	var groups [][]int
	if isOfGroups {
		groups, v.per = s.members(), perRow
		v.lineage = v.and(s.grouping).and(lineage{others: true})
	}
	for i := range len(args) - int(truth(isFixed)) {
		wasLiteral := args[i].literal
		args[i] = s.spread(args[i], v.per)
		args[i].literal = wasLiteral
	}
	if isOfGroups && word != "rank" {
		v.per = perGroup
	}
	c, err := f.apply(args, groups)
	v.Column = named("the result of "+word, c)
	return v, err
}

func unknownFunction(name string) error {
	known := slices.Concat(slices.Sorted(maps.Keys(groupFunctions)), slices.Sorted(maps.Keys(rowFunctions)))
	if dot := strings.LastIndex(name, "."); dot > 0 {
		subject, _, _ := strings.Cut(name, ".")
		if method := name[dot+1:]; method == "isin" {
			return fmt.Errorf("write %s in [a, b]", subject)
		} else if slices.Contains(known, method) {
			return fmt.Errorf("a function comes before its column, as in %s(%s)", method, subject)
		}
	}
	return prose.Unknown("function", name, known)
}

type application = func(args []value, groups [][]int) (table.Column, error)

func ofReals(f func(float64) float64) application {
	return func(args []value, _ [][]int) (table.Column, error) {
		c, err := numeric(args[0].Column)
		return table.FromFloats(mapped(c.Floats(), f)), err
	}
}

// log10 is exact at the powers of ten, where math.Log10 may fall short and floor would then be one too low.
func log10(x float64) float64 {
	y := math.Log10(x)
	return either(x == math.Pow(10, math.Round(y)), math.Round(y), y)
}

func absolute(args []value, _ [][]int) (table.Column, error) {
	c, err := numeric(args[0].Column)
	if c.Kind == table.Real || slices.Contains(c.Integers, math.MinInt64) {
		return table.FromFloats(mapped(c.Floats(), math.Abs)), err
	}
	return blanked(integers(mapped(c.Integers, func(x int64) int64 { return max(x, -x) })), c.Missing), err
}

func rounding(round func(float64) float64) application {
	return func(args []value, _ [][]int) (table.Column, error) {
		c, err := numeric(args[0].Column)
		if err != nil || len(args) == 1 && c.Kind == table.Integer {
			return c, err
		}
		if len(args) == 1 {
			return table.FromFloats(mapped(c.Floats(), round)).AsIntegers(), nil
		}
		decimals := args[1].Floats()[0]
		if args[1].Kind != table.Integer || math.Abs(decimals) > 18 {
			return c, errors.New("the decimals of round are a whole number from -18 to 18")
		}
		scale := math.Pow(10, math.Abs(decimals))
		return table.FromFloats(mapped(c.Floats(), func(x float64) float64 {
			return either(decimals < 0, round(x/scale)*scale, round(x*scale)/scale)
		})), nil
	}
}

func presence(present bool) application {
	return func(args []value, _ [][]int) (table.Column, error) {
		c := args[0].Column
		return booleans(mapped(table.AllRows(c.Len()), func(row int) int64 {
			return truth(c.Has(row) == present)
		})), nil
	}
}

func fill(args []value, _ [][]int) (table.Column, error) {
	return pick(args[0], args[1], func(row int) int { return either(args[0].Has(row), 0, 1) })
}

// choose gives no value where its condition has none.
func choose(args []value, _ [][]int) (table.Column, error) {
	condition := args[0].Column
	if err := checkCondition(condition); err != nil {
		return condition, err
	}
	return pick(args[1], args[2], func(row int) int {
		return either(condition.Has(row), 1-int(condition.Integers[row]), -1)
	})
}

// pick takes each row from the side, 0 or 1, that is given for it, or from neither for -1.
func pick(a, b value, side func(row int) int) (table.Column, error) {
	n := a.Len()
	sides := []value{a, b}
	for i, v := range sides {
		if other := sides[1-i]; v.literal && v.HoldsWords() && other.Kind == table.Date {
			date, err := parseDate(v.Name, other.Column)
			if err != nil {
				return date, err
			}
			sides[i].Column = date.Rows(make([]int, n))
		}
	}
	rows := mapped(table.AllRows(n), func(row int) int { return either(side(row) < 0, -1, side(row)*n+row) })
	return concatenate(sides[0].Column, sides[1].Column).Rows(rows), nil
}

// matching is false for a missing text.
func matching(patternOf func(string) string) application {
	return func(args []value, _ [][]int) (table.Column, error) {
		pattern, err := regexp.Compile(patternOf(args[1].Name))
		if err != nil {
			return table.Column{}, err
		}
		matches := ofWords(args[0].Column, func(words []string) table.Column {
			return booleans(mapped(words, func(word string) int64 { return truth(pattern.MatchString(word)) }))
		})
		return booleans(matches.Integers), nil
	}
}

// extract gives the first match of a regular expression, or of its last group, and no value if that is empty.
func extract(args []value, _ [][]int) (table.Column, error) {
	pattern, err := regexp.Compile(args[1].Name)
	if err != nil {
		return table.Column{}, err
	}
	return ofWords(args[0].Column, func(words []string) table.Column {
		parts := mapped(words, func(word string) string {
			if match := pattern.FindStringSubmatch(word); match != nil {
				return match[len(match)-1]
			}
			return ""
		})
		return categories(blanked(texts(parts), mapped(parts, func(part string) bool { return part == "" })))
	}), nil
}

func length(args []value, _ [][]int) (table.Column, error) {
	return ofWords(args[0].Column, func(words []string) table.Column {
		return integers(mapped(words, utf8.RuneCountInString))
	}), nil
}

func lower(args []value, _ [][]int) (table.Column, error) {
	return ofWords(args[0].Column, func(words []string) table.Column {
		lowered := texts(mapped(words, strings.ToLower))
		return either(args[0].Kind == table.Category, categories(lowered), lowered)
	}), nil
}

func ofDates(part func(time.Time) int) application {
	return func(args []value, _ [][]int) (table.Column, error) {
		c := args[0].Column
		if c.Kind != table.Date {
			return c, fmt.Errorf("%s holds %s, and not dates", prose.Quote(c.Name), contents(c))
		}
		zone := c.Zone()
		parts := mapped(c.Integers, func(t int64) int { return part(time.UnixMicro(t).In(zone)) })
		return blanked(integers(parts), c.Missing), nil
	}
}

// start gives the first instant of the period that holds each date, in the column's zone.
func start(args []value, _ [][]int) (table.Column, error) {
	c, period := args[0].Column, stats.Period(args[1].Name)
	if c.Kind != table.Date {
		return c, fmt.Errorf("%s holds %s, and not dates", prose.Quote(c.Name), contents(c))
	}
	if period == "" {
		return c, errors.New("start needs a period, such as 'week'")
	}
	_, seconds := time.Time{}.In(c.Zone()).Zone()
	offset, starts, bounds := int64(seconds)*1e6, make([]int64, c.Len()), []int64{0, 0}
	for row, at := range c.Integers {
		if at += offset; at < bounds[0] || at >= bounds[1] {
			var err error
			if _, bounds, err = period.Cover(graph.Clock{Dated: true}, at, at); err != nil {
				return c, err
			}
		}
		starts[row] = bounds[0] - offset
	}
	like := dates(nil, c)
	like.Integers = starts
	if seconds == 0 && (period == stats.Minute || period == stats.Hour) {
		like.Layout = time.DateTime
	}
	return blanked(like, c.Missing), nil
}
