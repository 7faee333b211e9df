package edge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Metrics returns those by which a column of this kind is scored.
func (k Kind) Metrics() []result.Metric {
	if k == Category || k == Sign {
		return []result.Metric{
			share("accuracy", "Accuracy"), share("balanced_accuracy", "Balanced accuracy"), share("auc", "AUC"),
		}
	}
	return []result.Metric{
		number("rmse", "RMSE", result.Lower), number("mae", "MAE", result.Lower), number("r2", "R²", result.Higher),
		number("rank_correlation", "Rank correlation", result.Higher),
	}
}

// guesses are a number for each of some rows, or else its chance of each class.
type guesses struct {
	numbers []float64
	classes []string
	chances graph.Matrix
}

func (g guesses) likeliest(row int) int {
	return slices.Index(g.chances.Row(row), slices.Max(g.chances.Row(row)))
}

// column has the numbers, or the likeliest classes.
func (g guesses) column(name string) table.Column {
	if g.classes == nil {
		return table.Column{Name: name, Kind: table.Real, Reals: g.numbers}
	}
	c := table.Column{Name: name, Kind: table.Category, Levels: g.classes}
	for row := range g.chances.Rows {
		c.Integers = append(c.Integers, int64(g.likeliest(row)))
	}
	return c
}

// score returns a value for each of the kind's [Kind.Metrics].
func (g guesses) score(truth table.Column) []result.Value {
	if g.classes == nil {
		return g.scoreNumbers(truth.Floats())
	}
	return g.scoreClasses(truth.Distinct())
}

func (g guesses) scoreNumbers(truth []float64) []result.Value {
	n := float64(len(truth))
	rmse := floats.Distance(g.numbers, truth, 2) / math.Sqrt(n)
	explained := result.Undefined("all test rows have one value")
	if slices.Min(truth) < slices.Max(truth) {
		explained = result.Number(stat.RSquaredFrom(g.numbers, truth, nil))
	}
	mae := floats.Distance(g.numbers, truth, 1) / n
	return []result.Value{result.Number(rmse), result.Number(mae), explained, result.Spearman(g.numbers, truth)}
}

// scoreClasses takes each row's place among the names. The balanced accuracy is the mean of the recalls of those
// classes. The AUC is the mean, over the rows, of the AUC of the row's class against the rest; a class
// that is never guessed has one half.
func (g guesses) scoreClasses(names []string, truth []int32) []result.Value {
	sizes, right := make([]float64, len(names)), make([]float64, len(names))
	for row, class := range truth {
		sizes[class]++
		if g.classes[g.likeliest(row)] == names[class] {
			right[class]++
		}
	}
	n := float64(len(truth))
	accuracy := result.Number(floats.Sum(right) / n)
	floats.Div(right, sizes)
	balanced := result.Number(stat.Mean(right, nil))
	if len(names) == 1 {
		return []result.Value{accuracy, balanced, result.Undefined("all test rows have one value")}
	}
	areas := slices.Repeat([]float64{0.5}, len(names))
	for guessed, name := range g.classes {
		class := slices.Index(names, name)
		if class < 0 {
			continue
		}
		var members, others []float64
		for row := range truth {
			chance := float64(g.chances.Row(row)[guessed])
			if int(truth[row]) == class {
				members = append(members, chance)
			} else {
				others = append(others, chance)
			}
		}
		areas[class] = pairs.AUC(members, others)
	}
	return []result.Value{accuracy, balanced, result.Number(stat.Mean(areas, sizes))}
}
