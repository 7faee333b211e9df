package result

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Ranking gives the mean rank of each method in one aspect. Rank 1 is best.
type Ranking struct {
	Aspect  Aspect
	Methods []string
	Ranks   []float64 // Parallel to Methods.
}

// Rankings ranks the methods in each aspect, and last [Overall], the mean over aspects.
//
// For each graph and each metric that has a goal, methods are ordered by their
// mean over seeds; for [Match], by their mean distance from the original's
// value. Ties share the mean of their places, and a method without a value
// comes last. A method's rank in an aspect is the mean of these places. A
// metric that no method has is skipped, and so is an aspect with none left.
//
// A rank depends on who competes and hides by how much one wins: read it
// beside the values.
//
// Reference: LGGBench, section 4.2, whose own rule is [MatchAsPrinted].
func (rows Rows) Rankings() []Ranking {
	methods := slices.DeleteFunc(rows.Methods(), func(m string) bool { return m == Original })
	var rankings []Ranking
	var aspectRanks [][]float64
	for _, aspect := range Aspects() {
		var columns [][]float64
		for _, name := range rows.Graphs() {
			part := rows.Aspect(aspect).Graph(name)
			for _, metric := range part.Metrics() {
				if column := part.Places(methods, metric); column != nil {
					columns = append(columns, column)
				}
			}
		}
		if columns != nil {
			aspectRanks = append(aspectRanks, meanOf(columns))
			rankings = append(rankings, Ranking{aspect, methods, meanOf(columns)})
		}
	}
	if rankings == nil {
		return nil
	}
	return append(rankings, Ranking{Overall, methods, meanOf(aspectRanks)})
}

// Places returns the place of each method by one metric, as [Rows.Rankings]
// defines it, or nil if the metric cannot order them. The rows should be about one graph.
func (rows Rows) Places(methods []string, metric Metric) []float64 {
	costs := make([]float64, len(methods))
	for i, method := range methods {
		costs[i] = rows.cost(method, metric)
	}
	if len(costs) == 0 || math.IsInf(slices.Min(costs), 1) {
		return nil
	}
	places := make([]float64, len(costs))
	for i, cost := range costs {
		places[i] = 1
		for j, other := range costs {
			if other < cost {
				places[i]++
			} else if other == cost && i != j && metric.Goal != MatchAsPrinted {
				places[i] += 0.5
			}
		}
	}
	return places
}

// cost is lower for a better method, and infinite where there is nothing to judge by.
func (rows Rows) cost(method string, metric Metric) float64 {
	s := rows.Summary(method, metric.Key)
	if !s.Mean.defined {
		return math.Inf(1)
	}
	switch metric.Goal {
	case Lower:
		return s.Mean.number
	case Higher:
		return -s.Mean.number
	case Match, MatchAsPrinted:
		if gap := rows.Gap(method, metric); gap.defined {
			return gap.number
		}
	case Unranked:
	}
	return math.Inf(1)
}

// Gap returns the mean over seeds of a method's distance from the original's
// value. The rows should be about one graph.
func (rows Rows) Gap(method string, metric Metric) Value {
	s, target := rows.Summary(method, metric.Key), rows.Summary(Original, metric.Key).Mean
	if !s.Mean.defined {
		return s.Mean
	} else if !target.defined {
		return target
	}
	gaps := make([]float64, len(s.Values))
	for i, x := range s.Values {
		gaps[i] = math.Abs(x - target.number)
		if metric.Goal == MatchAsPrinted {
			gaps[i] = metric.printed(math.Abs(metric.printed(metric.Shown(x))-metric.printed(metric.Shown(target.number)))) / metric.Shown(1)
		}
	}
	return Number(stat.Mean(gaps, nil))
}

func meanOf(columns [][]float64) []float64 {
	mean := make([]float64, len(columns[0]))
	for i := range mean {
		for _, column := range columns {
			mean[i] += column[i]
		}
		mean[i] /= float64(len(columns))
	}
	return mean
}
