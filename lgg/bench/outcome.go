package bench

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/result"
)

// An Outcome is the results of an experiment.
type Outcome struct {
	result.Rows        // By graph, seed, method and measure, with the original first.
	Backend     string // What ran the neural networks, if any did.
	Cells       int
	Computed    int    // By this run.
	Failed      int    // Of all the cells, those whose values are undefined by a failure.
	Missing     int    // Those that have no rows, being left to other shards or to a cluster.
	Kept        []Kept // If the experiment asked to keep its synthetic graphs.
}

// Kept names a synthetic graph that was measured. It is no release, whatever made it: its noise came from a seed.
type Kept struct {
	Graph  string `json:"graph"`
	Size   int    `json:"size,omitempty"` // As asked for; 0 if that was left to the method.
	Method string `json:"method"`
	Path   string `json:"path"` // An .npz file in the store, or for a typed graph a .zip, which lgg.Load reads.
}

// Blank returns an undefined row for each metric that the grid's generators will have.
func (grid Grid) Blank() (o Outcome) {
	var metrics []result.Metric
	for _, m := range grid.Measures {
		metrics = append(metrics, m.Metrics()...)
	}
	if grid.Costs {
		metrics = append(metrics, costMetrics...)
	}
	for _, metric := range metrics {
		o.Rows = append(o.Rows, result.Row{Method: result.Original}.With(result.Measurement{Metric: metric}))
	}
	return o
}

func (r Runner) outcomeOf(batches []*batch, backend string) Outcome {
	o := Outcome{Backend: backend}
	var parts []result.Rows
	for _, b := range batches {
		for _, c := range b.cells {
			o.Cells++
			if c.record == nil {
				o.Missing++
				continue
			}
			if c.computed {
				o.Computed++
			}
			if c.record.failed() {
				o.Failed++
			} else if c.record.hasGraph() {
				o.Kept = append(o.Kept, Kept{b.graph.Name(), c.Nodes, b.label(), r.Store.keptPath(c.Cell)})
			}
			parts = append(parts, b.rowsOf(c.record))
		}
	}
	o.Rows = slices.Concat(parts...)
	return o
}

// rowsOf returns a row for each of a record's measurements, in each of the batch's settings.
func (b *batch) rowsOf(record *Record) result.Rows {
	rows := make(result.Rows, 0, len(record.Measurements))
	row := result.Row{Method: b.label(), Seed: b.seed, RunStatus: record.RunStatus, Origin: record.origin()}
	if b.method != nil {
		row.Guarantee = b.method.Guarantee()
	}
	for _, s := range b.settings() {
		row.Graph, row.Size, row.Query = s.Graph, s.Size, s.Query
		for _, m := range record.Measurements {
			rows = append(rows, row.With(m))
		}
	}
	return rows
}
