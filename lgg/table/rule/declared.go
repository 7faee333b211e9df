package rule

// Rules that a table's owner wrote down.

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

var (
	// These two also match a name in backticks, so that nothing inside one counts.
	comparison  = regexp.MustCompile("`[^`]*`|<=|>=|==|!=|[<>=≤≥]")
	conjunction = regexp.MustCompile("`[^`]*`|\\s(?i:and)\\s")
	token       = regexp.MustCompile("`[^`]*`|" + `'[^']*'|"[^"]*"|\d*\.?\d+([eE][-+]?\d+)?|[\pL_][\pL\d_]*|\S`)

	errForm = errors.New("a rule compares columns, numbers and their sums, as in first<=second, fee >= 0, " +
		"total == net + tax or cost == price * count")
)

// An AbsentError says that a rule names a column that its table lacks.
type AbsentError struct {
	error
	Column string
}

// Parse reads a rule about a table's columns. It is one comparison or more, in a chain or joined by "and". Each is !=
// between two columns, or <, <=, ==, >= or > between sums of columns, numbers and dates such as '2024-01-31'. A column
// may be multiplied or divided by a number, and one side of == may instead be a product of two columns. A name
// with other signs than letters, digits and _ stands in backticks, unless it is a whole side.
func Parse(text string, t table.Table) ([]Rule, error) {
	rules, err := parseChain(text, t)
	if parts, _ := split(text, conjunction); err != nil && len(parts) > 1 {
		rules, err = nil, nil
		for i := 0; i < len(parts) && err == nil; i++ {
			var more []Rule
			more, err = parseChain(parts[i], t)
			rules = append(rules, more...)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the rule %s: %w", prose.Quote(text), err)
	}
	for i := range rules {
		rules[i].Declared, rules[i].Firm = strings.TrimSpace(text), true
	}
	return rules, nil
}

// split cuts a text at the marks that are not in backticks.
func split(text string, mark *regexp.Regexp) (parts, marks []string) {
	done := 0
	for _, at := range mark.FindAllStringIndex(text, -1) {
		if text[at[0]] != '`' {
			parts, marks = append(parts, text[done:at[0]]), append(marks, text[at[0]:at[1]])
			done = at[1]
		}
	}
	return append(parts, text[done:]), marks
}

func parseChain(text string, t table.Table) (rules []Rule, err error) {
	texts, signs := split(text, comparison)
	if signs == nil {
		return nil, errForm
	}
	sides := make([][]term, len(texts))
	for i, text := range texts {
		if sides[i], err = parseSum(strings.TrimSpace(text), t); err != nil {
			return nil, err
		}
	}
	for i, sign := range signs {
		r, err := compare(sides[i], sign, sides[i+1], t)
		if err != nil {
			return nil, err
		}
		rules = append(rules, r)
	}
	return rules, nil
}

// A term is a number times some columns.
type term struct {
	factor  float64
	columns []string
}

func parseSum(text string, t table.Table) ([]term, error) {
	if slices.Contains(t.Names(), text) {
		return []term{{1, []string{text}}}, nil
	}
	terms, operator := []term{{factor: 1}}, "*" // It is empty after an operand.
	for _, word := range token.FindAllString(text, -1) {
		last := &terms[len(terms)-1]
		switch number, isNumber := parseNumber(word); {
		case operator == "" && (word == "*" || word == "/"):
			operator = word
		case operator == "" && (word == "+" || word == "-"):
			terms, operator = append(terms, term{factor: map[string]float64{"+": 1, "-": -1}[word]}), "*"
		case operator != "" && word == "-":
			last.factor = -last.factor
		case operator == "*" && isNumber:
			last.factor, operator = last.factor*number, ""
		case operator == "/" && isNumber && number != 0:
			last.factor, operator = last.factor/number, ""
		case operator == "*" && !strings.ContainsAny(word[:1], `'"()+*/`):
			last.columns, operator = append(last.columns, strings.Trim(word, "`")), ""
		default:
			return nil, errForm
		}
	}
	if operator != "" {
		return nil, errForm
	}
	return terms, nil
}

// parseNumber reads a date in quotes as its day.
func parseNumber(word string) (float64, bool) {
	if day, err := time.Parse(time.DateOnly, strings.Trim(word, `'"`)); err == nil {
		return float64(day.UnixMicro()) / microsecondsPerDay, true
	}
	x, err := strconv.ParseFloat(word, 64)
	return x, err == nil && strings.ContainsAny(word[:1], ".0123456789")
}

// isProductOf reports whether a side is a product of so many columns, and nothing else.
func isProductOf(columns int, side []term) bool {
	return len(side) == 1 && side[0].factor == 1 && len(side[0].columns) == columns
}

func compare(left []term, sign string, right []term, t table.Table) (r Rule, err error) {
	if strings.ContainsAny(sign, ">≥") || isProductOf(2, left) {
		left, right = right, left
	}
	equal, plain := sign == "=" || sign == "==", isProductOf(1, left) && isProductOf(1, right)
	dates, err := areDates(slices.Concat(left, right), t, plain && (equal || sign == "!="))
	if err != nil {
		return r, err
	}
	if sign == "!=" && !plain {
		return r, errForm
	}
	r.Strict = sign == "<" || sign == ">"
	if !plain && (!equal || !isProductOf(1, left) || !isProductOf(2, right)) {
		return linearOf(r, left, equal, right, t)
	}
	r.Column, r.Others, r.OfDates = left[0].columns[0], right[0].columns, dates[0]
	switch {
	case slices.Contains(r.Others, r.Column):
		return r, errors.New("it goes round in a circle")
	case dates[0] != dates[1]:
		return r, fmt.Errorf("of %s, one holds dates and the other numbers", prose.List(r.Columns()))
	case !plain:
		f := newFrame(t)
		r.Kind, r.Rounding = Product, roundings(f.column(r.Column), f.column(r.Others[0]), f.column(r.Others[1]))
	case equal:
		r.Kind = Equal
	case sign == "!=":
		r.Kind = Unequal
	default:
		r.Kind = Order
	}
	return r, nil
}

// areDates says of each column in some terms whether it holds dates. It refuses one that cannot be compared.
func areDates(terms []term, t table.Table, wordsWillDo bool) (dates []bool, err error) {
	for _, term := range terms {
		for _, name := range term.columns {
			c, err := t.Column(name)
			if err != nil {
				return nil, &AbsentError{err, name}
			}
			if !wordsWillDo && (c.HoldsWords() || c.Kind == table.Boolean) {
				return nil, fmt.Errorf("%s holds neither numbers nor dates", prose.Quote(name))
			}
			if use := t.Use(c); use != table.AsNumber && use != table.AsOneHot && use != table.AsLabel {
				return nil, fmt.Errorf("%s only names rows, and holds neither numbers nor dates", prose.Quote(name))
			}
			dates = append(dates, c.Kind == table.Date)
		}
	}
	return dates, nil
}

// linearOf solves left = right, or left ≤ right, for its first column.
func linearOf(r Rule, left []term, equal bool, right []term, t table.Table) (Rule, error) {
	var names []string
	weights, offset := map[string]float64{}, 0.0 // Of right − left.
	for i, term := range slices.Concat(left, right) {
		if i < len(left) {
			term.factor = -term.factor
		}
		switch len(term.columns) {
		case 0:
			offset += term.factor
		case 1:
			if !slices.Contains(names, term.columns[0]) {
				names = append(names, term.columns[0])
			}
			weights[term.columns[0]] += term.factor
		default:
			return r, errForm
		}
	}
	if names = slices.DeleteFunc(names, func(name string) bool { return weights[name] == 0 }); len(names) == 0 {
		return r, errForm
	}
	if isProductOf(1, right) && !isProductOf(1, left) && weights[right[0].columns[0]] != 0 {
		i := slices.Index(names, right[0].columns[0])
		names[0], names[i] = names[i], names[0]
	}
	own := -weights[names[0]]
	r.Kind, r.Column, r.Others, r.Offset = Linear, names[0], names[1:], offset/own+0
	whole := true
	for _, name := range r.Others {
		r.Weights = append(r.Weights, weights[name]/own)
		whole = whole && (weights[name] == own || weights[name] == -own)
	}
	if !equal {
		r.Side = map[bool]int{true: -1, false: 1}[own > 0]
	} else if !whole {
		r.Rounding[0] = 0.51 * newFrame(t).column(r.Column).step()
	}
	return r, nil
}
