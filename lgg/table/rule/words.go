package rule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// OfOneColumn reports whether the rule only says what form a column's values have.
func (r Rule) OfOneColumn() bool { return r.Kind == Whole || r.Kind == Dates }

// String states the rule as a clause.
func (r Rule) String() string {
	var names []string
	for _, name := range r.Columns() {
		names = append(names, prose.Quote(name))
	}
	column, others := names[0], prose.Joined(names[1:])
	switch r.Kind {
	case Whole:
		return column + " is a whole number"
	case Dates:
		return column + " is a date"
	case Equal:
		return column + " equals " + others
	case Unequal:
		return column + " differs from " + others
	case Fixed:
		if r.Values == nil && r.Bands != nil {
			return fmt.Sprintf("%s follows from the range in which %s lies", column, others)
		}
		return fmt.Sprintf("each value of %s goes with only one value of %s", others, column)
	case Presence:
		return presenceWords(r)
	case Requires:
		return fmt.Sprintf("%s has a value only where %s has one", column, others)
	case Sum:
		return column + " is " + strings.Join(names[1:], " plus ")
	case Product:
		return column + " is " + strings.Join(names[1:], " times ")
	case Linear:
		return linearWords(r, names)
	case OfTime:
		return fmt.Sprintf("%s follows from the %s of %s", column, r.Part.Field, others)
	case OnDays:
		return column + " falls on " + r.dayWords()
	case OneHot:
		return fmt.Sprintf("%s one of %s is set", r.howMany(), prose.List(r.Columns()))
	case Order:
		words := map[[2]bool]string{
			{false, false}: "at most", {false, true}: "less than", {true, false}: "not after", {true, true}: "before",
		}
		return fmt.Sprintf("%s is %s %s", column, words[[2]bool{r.OfDates, r.Strict}], others)
	}
	return groupWords(r)
}

func (r Rule) howMany() string { return map[bool]string{true: "exactly", false: "at most"}[r.Exact] }

func groupWords(r Rule) string {
	column, group := prose.Quote(r.Column), prose.Quote(r.Group)
	switch {
	case r.Kind == Constant:
		return fmt.Sprintf("the rows with one %s have one value of %s", group, column)
	case r.Kind == Numbered:
		return fmt.Sprintf("%s numbers the rows with one %s", column, group)
	case r.Value == "":
		return fmt.Sprintf("%s is empty in %s one of the rows with one %s", column, r.howMany(), group)
	}
	return fmt.Sprintf("%s is %s in %s one of the rows with one %s", column, prose.Quote(r.Value), r.howMany(), group)
}

func linearWords(r Rule, names []string) string {
	number := func(x float64) string { return strconv.FormatFloat(x, 'g', 8, 64) }
	var terms []string
	for i, weight := range r.Weights {
		terms = append(terms, strings.Replace(" "+number(weight)+" × ", " 1 × ", " ", 1)[1:]+names[i+1])
	}
	if r.Offset != 0 || terms == nil {
		terms = append(terms, number(r.Offset))
	}
	relation := map[int]string{-1: "at most ", 1: "at least "}[r.Side]
	if r.Strict {
		relation = map[int]string{-1: "less than ", 1: "more than "}[r.Side]
	}
	sum := strings.NewReplacer("+ -1 × ", "− ", "+ -", "− ").Replace(strings.Join(terms, " + "))
	return names[0] + " is " + relation + sum
}

func presenceWords(r Rule) string {
	const mostValues = 4
	where := func(filled bool) string {
		var values []string
		for value, f := range r.Filled {
			if f == filled {
				values = append(values, prose.Quote(value))
			}
		}
		slices.Sort(values)
		if len(values) > mostValues {
			values = append(values[:mostValues-1], "one of "+prose.Count(len(values)-mostValues+1, "other"))
		}
		return strings.Join(values, " or ")
	}
	has, lacks := "has a value", "is empty"
	if r.ZeroIsBlank {
		has, lacks = "is other than 0", "is 0"
	}
	var clauses []string
	for i, values := range []string{where(true), where(false)} {
		if values != "" {
			clauses = append(clauses,
				fmt.Sprintf("%s where %s is %s", []string{has, lacks}[i], prose.Quote(r.Others[0]), values))
		}
	}
	return prose.Quote(r.Column) + " " + strings.Join(clauses, ", and ")
}
