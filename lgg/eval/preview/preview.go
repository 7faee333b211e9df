// Package preview shows what a private generator would keep at each ε, before any budget is spent.
//
// It simulates releases from a graph that holds no secret: a named dataset, or one that [Simulated] makes from rough
// figures and a schema's declarations. It refuses any other, so what it shows costs no privacy.
package preview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A Request says what to preview.
type Request struct {
	Graph     *graph.Graph  // It must be [graph.Graph.Public].
	Generator gen.Generator // A [private.Mechanism], with all its options but ε.
	Unit      dp.Unit       // What it must hide. By default that is what its options say.
	Epsilons  []float64     // By default 1, 2 and 4.
	Runs      int           // At each ε; by default 3.
	Seed      uint64
}

// A Preview holds the measures of the graph itself, and of each simulated release.
type Preview struct {
	Unit dp.Unit     `json:"unit"`
	Rows result.Rows `json:"rows"`
}

// Run simulates the releases. The generator is shown what a real release would read, so an edge-private one gets no
// labels or features unless its options declare them public. Time is that of so many releases.
func (r Request) Run(ctx context.Context) (p Preview, err error) {
	mechanisms, err := r.mechanisms()
	if err != nil {
		return p, err
	}
	runs := cmp.Or(r.Runs, 3)
	own := r.Graph.WithNodeSource(graph.Declared).WithPublic(false)
	ctx, task := progress.Start(ctx, "Previewing", runs*len(mechanisms))
	defer task.End()
	if p.Rows, err = rowsOf(ctx, own, own, result.Row{Method: result.Original, Seed: 1}); err != nil {
		return p, err
	}
	for i := range runs * len(mechanisms) {
		m, run := mechanisms[i/runs], i%runs
		guarantee, _ := m.Guarantee() // It has been checked.
		task.Report(i, fmt.Sprint("ε = ", guarantee.Epsilon))
		terms := dp.Terms{Simulate: true, Seed: new(random.Seed(r.Seed).At(run).Rand().Uint64())}
		out, err := private.Run(ctx, gen.Job{Generator: m, Original: own}, terms)
		if err != nil {
			return p, err
		}
		ctx = progress.With(ctx, nil) // Every run has the notices of the first.
		rows, err := rowsOf(ctx, own, out.Graph, result.Row{
			Method: settings.Label(m), Seed: uint64(run + 1),
			Guarantee: result.Guarantee{Unit: string(guarantee.Unit), Epsilon: guarantee.Epsilon},
		})
		if err != nil {
			return p, err
		}
		p.Unit, p.Rows = guarantee.Unit, append(p.Rows, rows...)
	}
	p.dropAbsent()
	return p, nil
}

// mechanisms checks the request, and returns the generator at each ε in ascending order.
func (r Request) mechanisms() (all []private.Mechanism, err error) {
	m, ok := private.ForUnit(r.Generator, r.Unit).(private.Mechanism)
	switch {
	case !ok:
		return nil, errors.New("a preview needs a generator that has an ε, such as mosaic-dp")
	case r.Graph == nil || !r.Graph.Public():
		return nil, errors.New("a preview reads nothing private: give it a named dataset, or a simulated graph. " +
			"To try your own graph for your own eyes, use generate with --simulate (lgg.Simulate in Go)")
	case r.Runs < 0 || r.Runs > 1000:
		return nil, fmt.Errorf("the runs must be from 1 to 1000, not %d", r.Runs)
	}
	if given, _ := m.Guarantee(); given.Epsilon != 0 {
		return nil, errors.New("a preview has its own list of ε, so leave out the generator's option epsilon")
	}
	epsilons := slices.Compact(slices.Sorted(slices.Values(r.Epsilons)))
	if len(epsilons) == 0 {
		epsilons = []float64{1, 2, 4}
	}
	for _, epsilon := range epsilons {
		if err := dp.CheckEpsilon(epsilon); err != nil {
			return nil, err
		}
		at, err := settings.With(m, []string{fmt.Sprint(result.EpsilonOption, "=", epsilon)})
		if err != nil {
			return nil, err
		}
		guarantee, err := at.Guarantee()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.Name(), err)
		}
		if err := guarantee.CheckUnit(m.Name(), r.Unit); err != nil {
			return nil, err
		}
		all = append(all, at)
	}
	return all, nil
}

// dropAbsent drops the metrics for which no release has a value, such as those of a column that is left out.
func (p *Preview) dropAbsent() {
	has := map[string]bool{}
	for _, row := range p.Rows {
		if _, defined := row.Value.Float(); defined && row.Method != result.Original {
			has[row.Metric.Key] = true
		}
	}
	p.Rows = p.Rows.Where(func(row result.Row) bool { return has[row.Metric.Key] })
}

// Table gives each measure of the graph, and its median at each ε over the runs in which it has a value.
func (p Preview) Table() figure.Table {
	if len(p.Rows) == 0 {
		return figure.Table{Caption: "The preview is empty."}
	}
	t := figure.Table{
		Caption: fmt.Sprintf("What %s DP would keep of %s", p.Unit, p.Rows[0].Graph), Header: []string{"Measure"},
		Notes: []string{"Each figure is a median of simulated releases. KS and TV are distances, from 0 to 1."},
	}
	methods := p.Rows.ByMethod()
	for _, own := range methods {
		title := fmt.Sprint("ε = ", own[0].Guarantee.Epsilon)
		if own[0].Method == result.Original {
			title = "The graph"
		}
		t.Header = append(t.Header, title)
	}
	for _, metric := range p.Rows.Metrics() {
		cells := []figure.Cell{{Text: metric.Title}}
		for _, own := range methods {
			cells = append(cells, medianCell(own.Metric(metric.Key), metric.Decimals))
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

func medianCell(rows result.Rows, decimals int) figure.Cell {
	var values []float64
	for _, row := range rows {
		if x, defined := row.Value.Float(); defined {
			values = append(values, x)
		}
	}
	if values == nil {
		return figure.Cell{Text: "none", Numeric: true}
	}
	median := stats.Quantile(values, 0.5)
	return figure.Cell{Text: prose.Number(median, decimals), Numeric: true, Value: &median}
}

// Figure draws the error of each measure against ε: see [figure.Sweep]. Keys, if any, choose among the metrics.
func (p Preview) Figure(keys ...string) figure.Figure {
	rows := p.Rows.Where(func(row result.Row) bool { return keys == nil || slices.Contains(keys, row.Metric.Key) })
	return figure.Sweep(rows, result.EpsilonOption)
}

// Show displays the table.
func (p Preview) Show() []any { return []any{p.Table()} }

// String gives the table as text.
func (p Preview) String() string { return p.Table().String() }
