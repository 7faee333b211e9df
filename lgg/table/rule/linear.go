package rule

// Weighted sums: a total of many parts, a tax at one rate, an end that is a start plus so many minutes.

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/table"
)

// Relates tests a [Linear] rule on a value of its column, and on the weighted sum of the others, whose terms'
// magnitudes add up to size.
func (r *Rule) Relates(x, sum, size float64) bool {
	excess, slack := x-sum-r.Offset, r.Rounding[0]+1e-13*(size+math.Abs(x))
	switch {
	case r.Side == 0:
		return math.Abs(excess) <= slack
	case r.Strict:
		return float64(r.Side)*excess > slack
	}
	return float64(r.Side)*excess >= -slack
}

// WeightedSum returns Σ Weights × operands in one row, and the sum of its terms' magnitudes.
func (r *Rule) WeightedSum(operands [][]float64, row int) (sum, size float64) {
	for i, x := range operands {
		sum += r.Weights[i] * x[row]
		size += math.Abs(r.Weights[i] * x[row])
	}
	return sum, size
}

func (f *frame) numbersOf(names []string) (operands [][]float64) {
	for _, name := range names {
		operands = append(operands, f.column(name).numbers())
	}
	return operands
}

func (f *frame) testLinear(r Rule) test {
	x, operands := f.column(r.Column).numbers(), f.numbersOf(r.Others)
	return func(row int) (bool, bool) {
		sum, size := r.WeightedSum(operands, row)
		return !math.IsNaN(x[row] + sum), r.Relates(x[row], sum, size)
	}
}

// fitLinear takes as evidence how much the column that varies least does vary.
func (f *frame) fitLinear(r Rule, needed float64) (Rule, bool) {
	test := f.testLinear(r)
	var rows []int
	for row := range f.rows {
		if applies, holds := test(row); applies && !holds {
			return r, false
		} else if applies {
			rows = append(rows, row)
		}
	}
	r.Rows, r.Firm = len(rows), true
	isSteady := func(x []float64) bool { return float64(variety(x, rows)) <= needed }
	return r, !slices.ContainsFunc(f.numbersOf(r.Columns()), isSteady)
}

// Step returns the unit to which a column's values are given, as [Numbers] counts them: 1 for whole numbers, 0.01 for
// cents, and a day, a minute or a second for dates. It is 0 if they have over 6 decimals.
func Step(c table.Column, layout string) float64 {
	return (&column{Column: c, layout: layout}).step()
}

func (c *column) step() float64 {
	if !c.isDate() {
		return 2 * c.rounding()
	}
	units := []int64{microsecondsPerDay, 3600e6, 60e6, 1e6, 1e3, 1}
	for row := range c.Len() {
		var moment int64
		if c.layout == "" {
			moment = c.Integers[row]
		} else if x := c.numbers()[row]; !math.IsNaN(x) {
			moment = int64(math.Round(x*microsecondsPerDay/1e6)) * 1e6
		}
		for moment%units[0] != 0 {
			units = units[1:]
		}
	}
	return float64(units[0]) / microsecondsPerDay
}

// linearCandidates returns the weighted sums of up to 12 other columns that give c in 200 rows: one that is exact and,
// if c has many values, those that are exact but for c's rounding.
func linearCandidates(c *column, columns []*column) (rules []Rule) {
	if !c.isOperand() || c.given {
		return nil
	}
	operands, rows := completeRows(c, columns)
	y := centered(c, rows)
	size := floats.Norm(y, 2)
	if len(rows) < 30 || size == 0 || math.IsInf(size, 0) {
		return nil
	}
	try := func(among []*column, half float64) {
		tolerance := 1e-10*size + 0.7*half*math.Sqrt(float64(len(rows)))
		chosen, weights := prune(y, selectForward(y, among, rows, tolerance), rows, tolerance)
		if chosen == nil || c.isFlag() && !slices.ContainsFunc(chosen, func(a *column) bool { return !a.isFlag() }) {
			return
		}
		if r, found := simplest(c, chosen, weights, half); found {
			rules = append(rules, r)
		}
	}
	try(operands, 0)
	step, exact := c.step(), len(rules)
	if values, _ := c.distinct(); len(values) < 30 || step == 0 || size < 5*step*math.Sqrt(float64(len(rows))) {
		return rules
	}
	for i := range operands { // A tax may be a rate of the price, and another of the total.
		try(operands[i:i+1], 0.51*step)
	}
	if len(rules) == exact {
		try(operands, 0.51*step)
	}
	return rules
}

// completeRows returns up to 200 rows that have c and the most other numbers, and the columns that all of them have.
func completeRows(c *column, columns []*column) (operands []*column, rows []int) {
	const most = 200
	operands = slices.DeleteFunc(slices.Clone(columns), func(a *column) bool { return a == c || !a.isOperand() })
	gaps := make([]int, c.Len())
	for _, a := range operands {
		for row := 0; row < len(gaps) && (a.Missing != nil || a.layout != ""); row++ {
			if math.IsNaN(a.numbers()[row]) {
				gaps[row]++
			}
		}
	}
	for row, x := range c.numbers() {
		if !math.IsNaN(x) {
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, func(a, b int) int { return gaps[a] - gaps[b] })
	rows = rows[:min(len(rows), most, max(40, len(rows)/2))]
	return slices.DeleteFunc(operands, func(a *column) bool {
		return slices.ContainsFunc(rows, func(row int) bool { return math.IsNaN(a.numbers()[row]) })
	}), rows
}

func centered(c *column, rows []int) []float64 {
	x := make([]float64, len(rows))
	for i, row := range rows {
		x[i] = c.numbers()[row] - c.numbers()[rows[0]]
	}
	floats.AddConst(-stat.Mean(x, nil), x)
	return x
}

// selectForward adds the operand that explains most of what is left of y, until that is within the tolerance. It
// returns nil if that is never so.
//
// Reference: Chen, Billings and Luo, International Journal of Control 50(5), 1989 (orthogonal least squares).
func selectForward(y []float64, operands []*column, rows []int, tolerance float64) (chosen []*column) {
	const mostTerms = 12
	y = slices.Clone(y)
	rest, sizes := make([][]float64, len(operands)), make([]float64, len(operands))
	for i, a := range operands {
		rest[i] = centered(a, rows)
		sizes[i] = floats.Dot(rest[i], rest[i])
	}
	for len(chosen) < min(mostTerms, len(rows)/5) {
		best, gain := -1, 0.0
		for i, x := range rest {
			dot, size := floats.Dot(x, y), floats.Dot(x, x)
			if size > 1e-18*sizes[i] && dot*dot/size > gain {
				best, gain = i, dot*dot/size
			}
		}
		if best < 0 {
			return nil
		}
		chosen = append(chosen, operands[best])
		unit := floats.ScaleTo(make([]float64, len(y)), 1/floats.Norm(rest[best], 2), rest[best])
		for _, x := range append(rest, y) {
			floats.AddScaled(x, -floats.Dot(x, unit), unit)
		}
		if floats.Norm(y, 2) <= tolerance {
			return chosen
		}
	}
	return nil
}

// prune drops each operand without which the others still give y, and returns the weights of those that are left.
func prune(y []float64, chosen []*column, rows []int, tolerance float64) ([]*column, []float64) {
	if chosen == nil {
		return nil, nil
	}
	for i := len(chosen) - 1; i >= 0 && len(chosen) > 1; i-- {
		fewer := slices.Delete(slices.Clone(chosen), i, i+1)
		if _, residual := regress(y, fewer, rows); residual <= tolerance {
			chosen = fewer
		}
	}
	weights, residual := regress(y, chosen, rows)
	if math.IsInf(residual, 0) {
		return nil, nil
	}
	return chosen, weights
}

// regress returns the least-squares weights, and the norm of what they leave of y.
func regress(y []float64, operands []*column, rows []int) (weights []float64, residual float64) {
	design, target := mat.NewDense(len(rows), len(operands), nil), mat.NewVecDense(len(y), y)
	for i, a := range operands {
		design.SetCol(i, centered(a, rows))
	}
	var solution, rest mat.VecDense
	if solution.SolveVec(design, target) != nil {
		return nil, math.Inf(1)
	}
	rest.MulVec(design, &solution)
	rest.SubVec(&rest, target)
	return solution.RawVector().Data, rest.Norm(2)
}

// coarsest is how far a weight may be from its estimate, as a share of that.
const coarsest = 0.01

// simplest returns the rule with the roundest weights and offset that gives c to within half in all its rows.
func simplest(c *column, chosen []*column, weights []float64, half float64) (Rule, bool) {
	r := Rule{Kind: Linear, Column: c.Name, Rounding: [3]float64{half}, Weights: make([]float64, len(weights))}
	var operands [][]float64
	for _, a := range chosen {
		r.Others, operands = append(r.Others, a.Name), append(operands, a.numbers())
	}
	for tolerance := coarsest; tolerance > 1e-13; tolerance /= 3 {
		for i, w := range weights {
			r.Weights[i] = roundWeight(w, tolerance)
		}
		least, most := math.Inf(-1), math.Inf(1) // Of the offsets that fit.
		for row, x := range c.numbers() {
			if sum, size := r.WeightedSum(operands, row); !math.IsNaN(x + sum) {
				slack := half + 0.5e-13*(size+math.Abs(x))
				least, most = max(least, x-sum-slack), min(most, x-sum+slack)
			}
		}
		if least <= most {
			r.Offset = Roundest(least, most)
			return r, true
		}
	}
	return r, false
}

// roundWeight returns the shortest number within a relative tolerance of w, or one over such a number, as 1/1440 is.
// Of the coarsest, one over the days of a year comes first.
func roundWeight(w, tolerance float64) float64 {
	const year = 365.25
	if tolerance == coarsest && math.Abs(math.Abs(w)*year-1) < tolerance {
		return math.Copysign(1/year, w)
	}
	near := func(x float64) float64 { return Roundest(x-tolerance*math.Abs(x), x+tolerance*math.Abs(x)) }
	digits := func(x float64) int { return len(strconv.FormatFloat(x, 'e', -1, 64)) }
	if plain, inverse := near(w), near(1/w); digits(plain) <= digits(inverse) {
		return plain
	}
	return 1 / near(1/w)
}

// Roundest returns a number from least to most that has the fewest digits.
func Roundest(least, most float64) float64 {
	if least <= 0 && most >= 0 {
		return 0
	}
	middle := least/2 + most/2
	for digits := range 17 {
		x, _ := strconv.ParseFloat(strconv.FormatFloat(middle, 'e', digits, 64), 64)
		if least <= x && x <= most {
			return x
		}
	}
	return middle
}
