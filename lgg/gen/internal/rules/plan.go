package rules

// Which rule computes which column, and the sequence in which columns are settled.

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// needs gives for each column those that are settled before it. It has no circle.
type needs map[string][]string

// allows reports whether a column can come after some others.
func (n needs) allows(later string, earlier []string) bool {
	seen := map[string]bool{}
	var leadsBack func(name string) bool
	leadsBack = func(name string) bool {
		wasSeen := seen[name]
		seen[name] = true
		return name == later || !wasSeen && slices.ContainsFunc(n[name], leadsBack)
	}
	return !slices.ContainsFunc(earlier, leadsBack)
}

// add puts a column after some others, if it can come there.
func (n needs) add(later string, earlier ...string) {
	if n.allows(later, earlier) {
		n[later] = append(n[later], earlier...)
	}
}

// sequence returns some columns, each after those that it needs.
func (n needs) sequence(names []string) (sequence []string) {
	seen := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if seen[name] || !slices.Contains(names, name) {
			return
		}
		seen[name] = true
		for _, earlier := range n[name] {
			visit(earlier)
		}
		sequence = append(sequence, name)
	}
	for _, name := range names {
		visit(name)
	}
	return sequence
}

// noDefinition is the rank of a rule that cannot compute a column.
const noDefinition = 9

// rank says which rules choose first the column that they compute. One that can compute only its Column comes before
// an equation, which can be solved for any.
func (f fitter) rank(r kept) int {
	switch {
	case r.Kind == rule.Equal && !f.column(r.Others[0]).free, r.Kind == rule.OfTime, r.Kind == rule.Numbered:
		return 0
	case r.Kind == rule.Equal:
		return 1
	case r.Kind == rule.Product, r.Kind == rule.Linear && r.Side == 0 && !r.Exact:
		return 2
	case r.Kind == rule.Linear && r.Side == 0:
		return 3
	case r.Kind == rule.Fixed && (!r.Unifies || 2*r.Rows > f.rows) && len(r.Others) == 1:
		return 4
	case r.Kind == rule.Constant:
		return 5
	case r.Kind == rule.Fixed:
		return 6
	}
	return noDefinition
}

// plan chooses the definitions, drops the rules that are then of no use, and fills in the sequence.
func (f fitter) plan(m *Model) {
	slices.SortStableFunc(m.Rules, func(a, b kept) int {
		if a.Kind == rule.Fixed && b.Kind == rule.Fixed && f.rank(a) == f.rank(b) { // The coarsest key knows most.
			return cmp.Or(b.Rows-a.Rows, len(a.Values)+len(a.Bands)-len(b.Values)-len(b.Bands))
		}
		return cmp.Or(f.rank(a)-f.rank(b), a.digits()-b.digits())
	})
	before, defined := f.chooseDefinitions(m.Rules)
	m.Rules = slices.DeleteFunc(m.Rules, func(r kept) bool { return f.isIdle(r, defined) })
	for _, r := range m.Rules {
		if !r.Defines && r.Kind != rule.Order {
			before.add(r.Column, r.Others...)
		}
	}
	for _, r := range m.Rules {
		if r.Kind == rule.Order { // An end follows its start, and a part its whole, unless it is computed.
			later, earlier := r.Column, r.Others[0]
			if defined[later] != "" || r.OfDates && defined[earlier] == "" {
				later, earlier = earlier, later
			}
			before.add(later, earlier)
		}
	}
	names := slices.DeleteFunc(f.table.Names(), func(name string) bool {
		return !slices.ContainsFunc(m.Rules, func(r kept) bool { return slices.Contains(r.Columns(), name) }) ||
			!f.column(name).free
	})
	m.Sequence = before.sequence(names)
	m.Rules = append(m.Rules, f.limits(m)...)
}

// digits counts those of the rule's weights. A total of 1.2 times a price is likelier the law than a tax of a sixth.
func (r kept) digits() (digits int) {
	for _, weight := range r.Weights {
		digits += len(strconv.FormatFloat(math.Abs(weight), 'e', -1, 64))
	}
	return digits
}

// chooseDefinitions lets each rule in turn compute a column, if one is left to it. It returns what each column then
// needs, and the kind of rule that computes it. A rounded sum gives way to an exact one that it would leave no column.
func (f fitter) chooseDefinitions(rules []kept) (before needs, defined map[string]rule.Kind) {
	before, defined = needs{}, map[string]rule.Kind{}
	solutions := make([][]kept, len(rules))
	for i, r := range rules {
		solutions[i] = f.solutions(r)
	}
	choose := func(i int, n needs, taken string) int {
		return slices.IndexFunc(solutions[i], func(r kept) bool {
			isOpen := f.column(r.Column).free && defined[r.Column] == "" && r.Column != taken
			return isOpen && n.allows(r.Column, r.Others)
		})
	}
	for i, r := range rules {
		best := choose(i, before, "")
		if best >= 0 && r.Kind == rule.Linear && !r.Exact {
			after := maps.Clone(before)
			after[r.Column] = r.Others
			for j := i + 1; j < len(rules); j++ {
				isExact := rules[j].Kind == rule.Linear && rules[j].Exact
				if isExact && choose(j, before, "") >= 0 && choose(j, after, r.Column) < 0 {
					best = -1
				}
			}
		}
		if best >= 0 {
			rules[i] = f.asDefinition(solutions[i][best])
			defined[rules[i].Column] = r.Kind
			before.add(rules[i].Column, rules[i].Others...)
		}
	}
	return before, defined
}

// isIdle reports whether a rule that defines nothing has nothing to test either, or says what a formula does.
func (f fitter) isIdle(r kept, defined map[string]rule.Kind) bool {
	switch by := defined[r.Column]; {
	case r.Defines:
		return false
	case r.Kind == rule.Fixed && !f.column(r.Column).own:
		return len(r.Values) == 0 || defined[r.Others[0]] != ""
	case r.Kind == rule.Fixed:
		return len(r.Values)+len(r.Bands) == 0 || by != "" && by != rule.Fixed && by != rule.Constant
	}
	return r.Kind == rule.Constant || r.Kind == rule.Numbered
}

// solutions returns the forms in which a rule computes a column, the best first.
func (f fitter) solutions(r kept) []kept {
	switch {
	case f.rank(r) == noDefinition:
		return nil
	case r.Kind == rule.Equal:
		turned := r
		turned.Column, turned.Others = r.Others[0], []string{r.Column}
		return []kept{r, turned}
	case r.Kind != rule.Linear || !r.Exact:
		return []kept{r}
	}
	// The term that varies most is best computed, since the others then change its distribution least.
	solutions, spread := []kept{r}, map[string]float64{r.Column: deviation(f.column(r.Column).x)}
	for i, name := range r.Others {
		solutions = append(solutions, r.solvedFor(i))
		spread[name] = math.Abs(r.Weights[i]) * deviation(f.column(name).x)
	}
	slices.SortStableFunc(solutions, func(a, b kept) int {
		return cmp.Or(f.misfits(a)-f.misfits(b), cmp.Compare(spread[b.Column], spread[a.Column]))
	})
	return solutions
}

func deviation(x []float64) float64 {
	return stat.PopStdDev(slices.DeleteFunc(slices.Clone(x), isBlank), nil)
}

// solvedFor returns a linear rule with one of its Others as its Column.
func (r kept) solvedFor(i int) kept {
	pivot := r.Weights[i]
	r.Others, r.Weights = slices.Clone(r.Others), slices.Clone(r.Weights)
	r.Column, r.Others[i], r.Weights[i] = r.Others[i], r.Column, -1
	for j := range r.Weights {
		r.Weights[j] /= -pivot
	}
	r.Offset, r.Rounding[0] = -r.Offset/pivot+0, r.Rounding[0]/math.Abs(pivot)
	return r
}

// misfits is 1 if a sum can be finer than its column, as hours that are computed from minutes are, and otherwise 0.
func (f fitter) misfits(r kept) int {
	scale := f.column(r.Column).Scale
	for i, name := range r.Others {
		steps := r.Weights[i] * scale / f.column(name).Scale
		if scale > 0 && !(math.Abs(steps-math.Round(steps)) < 1e-9) {
			return 1
		}
	}
	return 0
}

// asDefinition finds out where the rule's column has values.
func (f fitter) asDefinition(r kept) kept {
	columns := f.columns(r.Rule)
	lacksOperand := func(row int) bool {
		return slices.ContainsFunc(columns[1:], func(c *column) bool { return isBlank(c.x[row]) })
	}
	r.Defines = true
	if r.Kind == rule.Constant {
		r.Fills, r.Empties = r.Exact, r.Exact
		return r
	}
	r.Fills = !f.any(func(row int) bool { return isBlank(columns[0].x[row]) && !lacksOperand(row) })
	standsAlone := func(row int) bool { return !isBlank(columns[0].x[row]) && lacksOperand(row) }
	r.Empties = f.any(lacksOperand) && !f.any(standsAlone)
	return r
}

// limits returns the rules that keep a column within the range that its schema gives, and a sum from turning negative.
func (f fitter) limits(m *Model) (limits []kept) {
	add := func(c *column, side int, limit float64, strict bool) {
		r := rule.Rule{Kind: rule.Linear, Column: c.Name, Side: side, Offset: limit, Strict: strict, Firm: true}
		limits = append(limits, kept{Rule: r})
	}
	for _, name := range m.Sequence {
		c := f.column(name)
		if c.Known != nil && c.Known.Range != nil && c.words == nil && c.form.Layout == "" {
			add(c, 1, slices.Min(c.Known.Range), false)
			add(c, -1, slices.Max(c.Known.Range), false)
		}
		isSum := func(r kept) bool { return r.Defines && r.Column == name && r.Kind == rule.Linear }
		if slices.ContainsFunc(m.Rules, isSum) && !f.any(func(row int) bool { return c.x[row] < 0 }) {
			add(c, 1, 0, !slices.Contains(c.x, 0))
		}
	}
	return limits
}
