package fidelity

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/eval/internal/records"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// TypedMeasures returns the measures of fidelity to one typed graph, beside the [Measures] of its skeleton: one for
// each relation, as in [CompareRelations], and one for each private table, as in [CompareTypedTables].
// A plain graph has none.
func TypedMeasures(original *graph.Graph, o stats.Options) (measures []eval.Measure) {
	if !original.Typed() {
		return nil
	}
	for _, r := range original.Relations() {
		of, _ := stats.Of(original, r.Name) // It is one of the graph's.
		m := relationMeasure{Relation: r.Name, Options: o, Several: len(original.Relations()) > 1}
		for _, d := range distributionsOf(original, r) {
			m.Own = append(m.Own, distanceMetric(d.key, d.title, result.Lower))
		}
		m.Own = slices.DeleteFunc(append(of.Metrics(), m.Own...), func(metric result.Metric) bool {
			isSame := func(other result.Metric) bool { return other.Key == metric.Key }
			return !m.Several && slices.ContainsFunc(o.Set.Metrics(), isSame) // The skeleton has the same figure.
		})
		measures = append(measures, m)
	}
	for _, t := range records.Of(original) {
		m := tableMeasure{Table: t.Name, OfEdges: t.OfEdges, Reversible: isReversible(t)}
		for _, c := range t.Rows.Table().Columns { // An experiment hides the columns of labels and of the split.
			if use := t.Rows.Table().Use(c); use == table.AsNumber || use == table.AsOneHot {
				m.Columns = append(m.Columns, c.Name)
			}
		}
		for _, end := range t.Ends {
			m.Links = append(m.Links, end.Name)
		}
		if !t.Public && len(m.Metrics()) > 0 {
			measures = append(measures, m)
		}
	}
	return measures
}

// Within returns a metric of one relation or table among several: its key and its title start with that name.
func Within(name string, m result.Metric) result.Metric {
	m.Key, m.Title = name+"."+m.Key, name+": "+m.Title
	return m
}

// A relationMeasure gives one relation's statistics and distances.
type relationMeasure struct {
	Relation string
	Options  stats.Options
	Several  bool            // Whether the graph has other relations.
	Own      []result.Metric `json:"-"` // Without the relation's name. They follow from the graph.
}

func (m relationMeasure) Name() string { return "relation " + m.Relation }

func (m relationMeasure) Metrics() []result.Metric {
	metrics := slices.Clone(m.Own)
	for i := 0; i < len(metrics) && m.Several; i++ {
		metrics[i] = Within(m.Relation, metrics[i])
	}
	return metrics
}

func (m relationMeasure) Score(
	ctx context.Context, original, synthetic *graph.Graph, src random.Source,
) (values []result.Value, err error) {
	r, err := original.Relation(m.Relation)
	if err != nil {
		return nil, err
	}
	m.Options.Random = src
	c, err := compareRelation(ctx, original, synthetic, r, m.Options)
	for _, metric := range m.Own {
		values = append(values, valueOf(slices.Concat(c.Statistics[1], c.Distances), metric.Key, notCompared))
	}
	return values, err
}

var notCompared = result.Undefined("the two graphs could not be compared in this")

// A tableMeasure gives a table's [TypedTable.Measurements].
type tableMeasure struct {
	Table          string
	OfEdges        bool
	Reversible     bool
	Columns, Links []string
}

func (m tableMeasure) Name() string {
	if m.OfEdges {
		return "rows of " + m.Table
	}
	return "nodes of " + m.Table
}

func (m tableMeasure) Metrics() (metrics []result.Metric) {
	t := TypedTable{Name: m.Table, Reverse: Reverse{Applies: m.Reversible}}
	for _, name := range m.Columns {
		t.Columns = append(t.Columns, Column{Name: name})
	}
	for _, name := range m.Links {
		t.Links = append(t.Links, Link{Name: name})
	}
	for _, measurement := range t.Measurements() {
		metrics = append(metrics, measurement.Metric)
	}
	return metrics
}

func (m tableMeasure) Score(
	ctx context.Context, original, synthetic *graph.Graph, _ random.Source,
) (values []result.Value, err error) {
	p := typedPair{records.NewPair(original, synthetic)}
	i := records.Find(p.Tables[0], m.Table, m.OfEdges)
	if i < 0 {
		return nil, fmt.Errorf("%s has no table %q", original.Name(), m.Table)
	}
	t, err := p.compare(ctx, i)
	otherwise, measurements := notCompared, t.Measurements()
	if t.Absent {
		otherwise = lostTable
	}
	for _, metric := range m.Metrics() {
		values = append(values, valueOf(measurements, metric.Key, otherwise))
	}
	return values, err
}

// Measurements returns the table's figures, with keys that start with its name. Each column has its distance, which is
// 1 if the column is lost. Only their mean is ranked, so that a wide table does not outweigh the rest.
func (t TypedTable) Measurements() (all []result.Measurement) {
	add := func(key, title string, goal result.Goal, value result.Value) {
		all = append(all, result.Measurement{Metric: Within(t.Name, distanceMetric(key, title, goal)), Value: value})
	}
	sum := 0.0
	for _, c := range t.Columns {
		if c.Replaceable() || c.Use == table.AsSplit {
			continue
		}
		distance, compared := c.Distance.Float()
		if !compared {
			distance = min(1, float64(len(c.Fault)))
		}
		sum += distance
		add(c.Name+".column_distance", c.Name+", distance", result.Unranked, result.Number(distance))
	}
	columns := len(all)
	if columns > 0 {
		add("mean_column_distance", "Columns, mean distance", result.Lower, result.Number(sum/float64(columns)))
	}
	if columns > 1 {
		add("pair_error", "Pairs of columns, mean error", result.Lower, t.PairError)
	}
	if columns > 0 && t.Reverse.Applies {
		add("reverse_error", "Columns with their reverse, mean error", result.Lower, t.Reverse.PairError)
	}
	for _, link := range t.Links {
		add(link.Name+".children_ks", "Rows for each "+link.Name+", KS", result.Lower, link.Children)
		if columns > 0 {
			add(link.Name+".pair_error", "Pairs across "+link.Name+", mean error", result.Lower, link.PairError)
		}
	}
	if columns > 0 {
		add("detection_auc", "Telling real rows, AUC", result.Lower, t.Detection)
	}
	return all
}
