package result

import (
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Original is the method in the rows that measure the real graph against
// itself: its own statistics, its own accuracy, and the paper's Self Attack.
const Original = "original"

// A Row is one measurement of what a method made from a graph with a seed.
type Row struct {
	Graph  string `json:"graph"`
	Method string `json:"method"`
	Seed   uint64 `json:"seed"`
	Measurement
}

// Rows are the results of an experiment, in tidy form.
type Rows []Row

// Where returns the rows that keep accepts.
func (rows Rows) Where(keep func(Row) bool) Rows {
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return !keep(r) })
}

// Aspect returns the rows of one aspect.
func (rows Rows) Aspect(aspect Aspect) Rows {
	return rows.Where(func(r Row) bool { return r.Metric.Aspect == aspect })
}

// Graph returns the rows about one graph.
func (rows Rows) Graph(name string) Rows {
	return rows.Where(func(r Row) bool { return r.Graph == name })
}

// Keys returns the rows of the metrics with these keys.
func (rows Rows) Keys(keys ...string) Rows {
	return rows.Where(func(r Row) bool { return slices.Contains(keys, r.Metric.Key) })
}

// Graphs lists the graphs in order of first appearance.
func (rows Rows) Graphs() []string { return distinct(rows, func(r Row) string { return r.Graph }) }

// Methods lists the methods in order of first appearance, [Original] included.
func (rows Rows) Methods() []string { return distinct(rows, func(r Row) string { return r.Method }) }

// Metrics lists the metrics in order of first appearance.
func (rows Rows) Metrics() []Metric { return distinct(rows, func(r Row) Metric { return r.Metric }) }

// Seeds lists the seeds in order of first appearance.
func (rows Rows) Seeds() []uint64 { return distinct(rows, func(r Row) uint64 { return r.Seed }) }

func distinct[T comparable](rows Rows, field func(Row) T) []T {
	var values []T
	seen := map[T]bool{}
	for _, row := range rows {
		if value := field(row); !seen[value] {
			seen[value] = true
			values = append(values, value)
		}
	}
	return values
}

// A Summary describes one metric of one method over seeds.
type Summary struct {
	Mean      Value     // Undefined if any seed's value is: a mean of the survivors would flatter.
	Deviation float64   // The sample standard deviation; 0 for one seed.
	Values    []float64 // One for each seed, if Mean is defined.
}

// Summary summarises the rows of a method and a metric's key. The rows should be about one graph.
func (rows Rows) Summary(method, key string) Summary {
	var s Summary
	var lows, highs []float64
	for _, row := range rows {
		if row.Method != method || row.Metric.Key != key {
			continue
		}
		if !row.Value.defined {
			return Summary{Mean: row.Value}
		}
		s.Values = append(s.Values, row.Value.number)
		lows, highs = append(lows, row.Value.low), append(highs, row.Value.high)
	}
	if len(s.Values) > 0 {
		s.Mean = Bounded(stat.Mean(s.Values, nil), stat.Mean(lows, nil), stat.Mean(highs, nil))
	}
	if len(s.Values) > 1 && slices.Min(s.Values) < slices.Max(s.Values) {
		s.Deviation = stat.StdDev(s.Values, nil)
	}
	return s
}
