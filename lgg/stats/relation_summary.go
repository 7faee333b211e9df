package stats

import (
	"context"
	"maps"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A RelationSummary holds all the statistics of one relation. Its [Section.Measurements] are single numbers.
type RelationSummary struct {
	Name     string
	Heading  string // Its name, its ends and its size.
	Sections []Section

	// The census, among all nodes and among those that have a row. They are nil unless it is directed within one set.
	Triads, TriadsWithAnEdge *Triads
	Times                    *Times // It is nil unless some row has a time.
}

// A Section is the measurements on one subject, such as direction.
type Section struct {
	Title        string
	Measurements []result.Measurement
}

// Times describes when a relation's rows happened.
type Times struct {
	Clock             graph.Clock
	First, Last       int64 // As [graph.Clock.Times] counts.
	InOrder           bool  // Whether the time never falls from one row to the next.
	WholeDays         bool  // Whether they are dates without a time of day.
	Activity          Activity
	ByHour, ByWeekday []int // They are nil unless the times are dates.
	Motifs            Motifs
}

// Format writes a time to the second, or to the day if all are whole days. One that is no date is a number.
func (t Times) Format(at int64) string {
	if t.WholeDays {
		return formatTime(t.Clock, at, time.DateOnly)
	}
	return formatTime(t.Clock, at, time.DateTime)
}

// Measurements returns those of all the sections, in the order of [Relation.Metrics].
func (s RelationSummary) Measurements() (all []result.Measurement) {
	for _, section := range s.Sections {
		all = append(all, section.Measurements...)
	}
	return all
}

// Metrics describes the statistics of the relation's summary, without computing them. They depend only on its
// schema. Those that a synthetic copy should match have that goal, and the rest are unranked.
func (r *Relation) Metrics() (metrics []result.Metric) {
	for _, s := range r.subjects() {
		metrics = append(metrics, s.metrics...)
	}
	return metrics
}

// Summary returns the relation's statistics, in the order of [Relation.Metrics]. It ignores the options' set.
func (r *Relation) Summary(ctx context.Context, o Options) ([]result.Measurement, error) {
	summary, err := r.Describe(ctx, o)
	return summary.Measurements(), err
}

// Describe is [Relation.Summary] by subject, and with what is more than one number.
func (r *Relation) Describe(ctx context.Context, o Options) (RelationSummary, error) {
	if err := o.Check(); err != nil {
		return RelationSummary{}, err
	}
	o.Set, o.Sources = "", 0
	describe := func(ctx context.Context) (RelationSummary, error) { return r.describe(ctx, o) }
	return kept.Do(ctx, kept.Key{"relation summary", o, r.g, r.of.Name}, describe)
}

func (r *Relation) describe(ctx context.Context, o Options) (RelationSummary, error) {
	subjects := r.subjects()
	ctx, task := progress.Start(ctx, "Statistics of "+r.of.Name, len(subjects))
	defer task.End()
	d := describer{r, o, &RelationSummary{Name: r.of.Name, Heading: r.String()}}
	for i, s := range subjects {
		task.Report(i, s.title)
		if ctx.Err() != nil {
			return RelationSummary{}, ctx.Err()
		}
		found, err := s.compute(d, ctx)
		if err != nil {
			return RelationSummary{}, err
		}
		section := Section{Title: s.title}
		for _, metric := range s.metrics {
			m := result.Measurement{Metric: metric, Value: found[metric.Key]}
			m.Value = m.Clipped()
			section.Measurements = append(section.Measurements, m)
		}
		d.summary.Sections = append(d.summary.Sections, section)
	}
	return *d.summary, nil
}

// A describer computes a relation's subjects. It puts what is more than one number straight into the summary.
type describer struct {
	*Relation
	options Options
	summary *RelationSummary
}

var noRows = result.Undefined("the relation has no rows")

func largest(counts []float64) result.Value {
	if len(counts) == 0 {
		return noNodes
	}
	return result.Number(floats.Max(counts))
}

func countIf(numbers []float64, test func(float64) bool) int { return floats.Count(test, numbers) }

func positive(x float64) bool { return x > 0 }

// TableRows returns the rows of a node set's table, or all its nodes if it has none.
func TableRows(s graph.NodeSet) int {
	if s.Listed() == 0 && len(s.Table.Columns) <= 1 {
		return len(s.Nodes)
	}
	return s.Listed()
}

func (d describer) rows(context.Context) (values, error) {
	all := len(d.edges) + len(d.of.Incomplete.Edges)
	if d.of.Link {
		all = max(all, TableRows(d.from))
	}
	found := values{
		"edge_rows":              result.Count(all),
		"rows_with_an_empty_end": result.Count(all - len(d.edges)),
		"distinct_ordered_pairs": result.Count(len(d.pairs().rows)),
		"distinct_pairs":         result.Count(len(d.pairs().rows)),
	}
	for end, set := range map[string]graph.NodeSet{"from": d.from, "to": d.to} {
		ids, rows := d.unlisted(set, end == "to")
		found[end+"_ids_not_in_node_table"] = result.Count(ids)
		found["rows_with_"+end+"_id_not_in_node_table"] = result.Count(rows)
	}
	return found, nil
}

// unlisted counts the ids at one end, as the file has them, that its set's table lacks, and the rows that hold them.
func (r *Relation) unlisted(s graph.NodeSet, second bool) (ids, rows int) {
	if TableRows(s) == len(s.Nodes) {
		return 0, 0
	}
	uses := make([]int, r.g.NumNodes())
	for _, e := range r.of.Edges {
		uses[[2]int32{e.U, e.V}[oneIf(second)]]++
	}
	for row, v := range s.Nodes {
		if s.Unlisted[row] {
			ids += min(1, uses[v])
			rows += uses[v]
		}
	}
	return ids, rows
}

func (d describer) ends(context.Context) (values, error) {
	outRows, inRows := d.totals(nil)
	found := values{
		"distinct_sources":        result.Count(countIf(outRows, positive)),
		"distinct_targets":        result.Count(countIf(inRows, positive)),
		"max_out_degree_rows":     largest(outRows),
		"max_in_degree_rows":      largest(inRows),
		"max_out_degree_distinct": largest(d.OutDegrees()),
		"max_in_degree_distinct":  largest(d.InDegrees()),
	}
	found["max_degree_rows"] = found["max_out_degree_rows"]
	found["max_degree_distinct"] = found["max_out_degree_distinct"]
	if d.of.Directed {
		found["out_in_assortativity"] = d.assortativity()
	}
	return found, nil
}

func (d describer) children(context.Context) (values, error) {
	children := d.Children()
	if len(children) == 0 {
		return values{"mean_children": noNodes, "children_deviation": noNodes, "childless_share": noNodes}, nil
	}
	return values{
		"mean_children":      result.Number(stat.Mean(children, nil)),
		"children_deviation": result.Number(stat.PopStdDev(children, nil)),
		"childless_share":    ratio(len(children)-countIf(children, positive), len(children), noNodes),
	}, nil
}

// nodesWithAnEdge counts those in any row, even a self-loop.
func (r *Relation) nodesWithAnEdge() (nodes int) {
	p := r.pairs()
	for v := range r.n {
		nodes += min(1, p.out.size(v)+p.in.size(v))
	}
	return nodes
}

func (d describer) oneMode(ctx context.Context) (values, error) {
	loops := 0
	for _, e := range d.edges {
		loops += oneIf(e.U == e.V)
	}
	triangles, err := CountTriangles(ctx, d.simple())
	return values{
		"nodes":                   result.Count(d.n),
		"nodes_with_an_edge":      result.Count(d.nodesWithAnEdge()),
		"self_loop_rows":          result.Count(loops),
		"self_loops_distinct":     result.Count(d.loopedNodes()),
		"simple_undirected_edges": result.Count(d.simple().NumEdges()),
		"triangles":               result.Count(triangles.Total()),
		"largest_weak_component":  result.Count(Components(d.simple()).LargestSize()),
	}, err
}

func (d describer) direction(ctx context.Context) (values, error) {
	reciprocated, _ := d.reciprocated()
	strong := d.StrongComponents()
	ranks, err := d.PageRank(ctx)
	return values{
		"reciprocated_ordered_pairs": result.Count(reciprocated),
		"reciprocity":                d.Reciprocity(),
		"in_out_degree_correlation":  d.degreeCorrelation(),
		"strong_components":          result.Count(len(strong.Sizes)),
		"largest_strong_component":   result.Count(strong.LargestSize()),
		"max_pagerank":               largest(ranks),
	}, err
}

func (d describer) census(ctx context.Context) (values, error) {
	all, err := d.Triads(ctx)
	withAnEdge := all
	withAnEdge.nodes = d.nodesWithAnEdge()
	d.summary.Triads, d.summary.TriadsWithAnEdge = &all, &withAnEdge
	found := values{}
	for class, count := range all.Floats() {
		found[triadKey(class)] = result.Number(count)
	}
	return found, err
}

func (d describer) repeats(context.Context) (values, error) {
	rows := d.PairRows()
	out, in := d.totals(d.weights())
	found := values{
		"mean_pair_rows":        ratio(len(d.edges), len(rows), noRows),
		"max_pair_rows":         noRows,
		"repeated_pair_share":   ratio(countIf(rows, func(count float64) bool { return count > 1 }), len(rows), noRows),
		"max_out_strength":      largest(out),
		"max_in_strength":       largest(in),
		"out_strength_exponent": strengthExponent(d.OutDegrees(), out),
		"in_strength_exponent":  strengthExponent(d.InDegrees(), in),
	}
	if len(rows) > 0 {
		found["max_pair_rows"] = largest(rows)
	}
	found["max_strength"], found["strength_exponent"] = found["max_out_strength"], found["out_strength_exponent"]
	return found, nil
}

func (d describer) twoModes(ctx context.Context) (values, error) {
	p := d.pairs()
	found, err := d.projection(ctx, d.options, sourceProjection, d.of.From, p.out, p.in)
	if err != nil {
		return nil, err
	}
	ofTargets, err := d.projection(ctx, d.options, targetProjection, d.of.To, p.in, p.out)
	if err != nil {
		return nil, err
	}
	maps.Copy(found, ofTargets)
	count, err := d.Butterflies(ctx)
	found["butterflies"] = result.Count(count)
	return found, err
}

func (d describer) time(ctx context.Context) (values, error) {
	motifs, err := d.Motifs(ctx, d.options.Window)
	if err != nil {
		return nil, err
	}
	onPair := d.timeline().onPair
	timed, timedPairs := len(onPair.items), 0
	for pair := range onPair.count() {
		timedPairs += min(1, onPair.size(pair))
	}
	noTimes := result.Undefined("no row has a time")
	found := values{
		"rows_without_a_time": result.Count(len(d.edges) - timed),
		"time_span":           noTimes,
		"new_pair_share":      ratio(timedPairs, timed, noTimes),
		"motif_window":        result.Number(motifs.Window.Seconds()),
		"pair_motifs":         motifs.total(onePair),
		"star_motifs":         motifs.total(starFirstTwo, starOuterTwo, starLastTwo),
		"triangle_motifs":     motifs.total(triangle),
	}
	gaps := d.NodeGaps()
	found["gaps"], found["zero_gaps"] = result.Count(len(gaps)), result.Count(len(gaps)-countIf(gaps, positive))
	found["burstiness"] = burstiness(gaps)
	found["median_gap"] = median(gaps, result.Undefined("no source has two rows with a time"))
	gaps = d.PairGaps()
	found["pair_burstiness"] = burstiness(gaps)
	found["median_pair_gap"] = median(gaps, result.Undefined("no pair has two rows with a time"))
	replies := d.ReplyTimes()
	found["reply_share"] = ratio(len(replies), timed, noTimes)
	found["median_reply_time"] = median(replies, result.Undefined("no row is a reply"))
	if timed == 0 {
		return found, nil
	}
	times, err := d.calendar()
	times.Motifs, d.summary.Times = motifs, &times
	found["time_span"] = result.Number(seconds(times.First, times.Last))
	return found, err
}

// calendar describes a relation in which some row has a time, but for its motifs.
func (r *Relation) calendar() (t Times, err error) {
	t = Times{Clock: r.of.Clock, InOrder: true, ByHour: r.RowsByHour(), ByWeekday: r.RowsByWeekday()}
	t.First, t.Last, _ = r.Span()
	last := t.First
	for _, time := range r.of.Times() {
		if time != graph.NoTime {
			t.InOrder, last = t.InOrder && last <= time, time
		}
	}
	hasHour := func(time int64) bool { return time%day.Microseconds() != 0 }
	t.WholeDays = r.of.Clock.Dated && !slices.ContainsFunc(r.timeline().onPair.items, hasHour)
	t.Activity, err = r.Activity("")
	return t, err
}
