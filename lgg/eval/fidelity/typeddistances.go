package fidelity

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A distribution is something of a relation that is more than one number.
type distribution struct {
	key, title string
	kind       distributionKind
	of         func(side) []float64 // Nil or empty if that side has none.
	margin     float64
}

type distributionKind int

const (
	overNodes distributionKind = iota // A number for each node, compared by Kolmogorov and Smirnov's distance.
	overRows                          // The same of rows or pairs, which depend on each other through their nodes.
	counted                           // A count for each class, compared by the total variation of their shares.
)

// distributionsOf returns those that mean something for a relation. A link's children are its table's business.
func distributionsOf(g *graph.Graph, r graph.Relation) (all []distribution) {
	const near, rough = distanceMargin, 2 * distanceMargin
	add := func(wanted bool, some ...distribution) {
		if wanted {
			all = append(all, some...)
		}
	}
	clock, arrows := r.Clock, r.Directed && !r.Link
	if r.Link {
		set, _ := g.NodeSet(r.From) // A relation's sets exist.
		clock = set.Clock
	}
	add(arrows,
		distribution{"out_degree_ks", "Out-degrees, KS", overNodes, side.OutDegrees, near},
		distribution{"in_degree_ks", "In-degrees, KS", overNodes, side.InDegrees, near})
	add(!r.Directed, distribution{"neighbors_ks", "Degrees, KS", overNodes, side.OutDegrees, near})
	add(!r.Link, distribution{"pair_rows_ks", "Rows on a pair, KS", overRows, side.PairRows, near})
	add(arrows && !r.TwoMode(), distribution{"triad_tv", "Connected triads, TV", counted, side.triads, rough})
	add(clock.Column != "",
		distribution{"time_ks", "Times, KS", overRows, side.moments, near},
		distribution{"node_gap_ks", "Gaps at a node, KS", overRows, side.nodeGaps, rough})
	add(clock.Dated,
		distribution{"hour_tv", "Hours of the day, TV", counted, side.hours, near},
		distribution{"weekday_tv", "Days of the week, TV", counted, side.weekdays, near})
	add(r.Timed(), distribution{"pair_gap_ks", "Gaps on a pair, KS", overRows, side.PairGaps, rough})
	add(r.Timed() && arrows && !r.TwoMode(),
		distribution{"reply_time_ks", "Reply times, KS", overRows, side.ReplyTimes, rough})
	add(r.Timed(), distribution{"motif_tv", "Temporal motifs, TV", counted, side.motifs, rough})
	return all
}

func (s side) triads() []float64 {
	const unconnected = 3 // The first classes, which only count the nodes and pairs.
	if s.summary.Triads == nil {
		return nil
	}
	return s.summary.Triads.Floats()[unconnected:]
}

func (s side) motifs() []float64 {
	if s.summary.Times == nil {
		return nil
	}
	return s.summary.Times.Motifs.Floats()
}

func (s side) moments() []float64 {
	return floatsOf(slices.DeleteFunc(slices.Clone(s.times), func(t int64) bool { return t == graph.NoTime }))
}

func (s side) nodeGaps() []float64 { return s.events.NodeGaps() }

func (s side) hours() []float64 { return floatsOf(s.events.RowsByHour()) }

func (s side) weekdays() []float64 { return floatsOf(s.events.RowsByWeekday()) }

func floatsOf[T int | int64](integers []T) []float64 {
	numbers := make([]float64, len(integers))
	for i, x := range integers {
		numbers[i] = float64(x)
	}
	return numbers
}

// These name the distances that need times, and those that need directions.
var (
	ofTimes = []string{
		"time_ks", "node_gap_ks", "hour_tv", "weekday_tv", "pair_gap_ks", "reply_time_ks", "motif_tv",
	}
	ofDirections = []string{"out_degree_ks", "in_degree_ks", "triad_tv", "reply_time_ks", "motif_tv"}
)

// compareDistributions fills in the distances. One is 1 if just one of the graphs has no such thing, as a reply.
func (c *TypedRelation) compareDistributions(all []distribution, own, other side, lost result.Value) {
	var ownDraws, otherDraws int
	if !c.Absent {
		ownDraws, otherDraws = independent(own), independent(other)
	}
	for _, d := range all {
		m := result.Measurement{Metric: distanceMetric(d.key, d.title, result.Lower), Value: lost}
		isLost := c.Absent || other.events == nil && slices.Contains(ofTimes, d.key) ||
			slices.Contains(c.Lacks, lostDirections) && slices.Contains(ofDirections, d.key)
		if !isLost {
			x, y := d.of(own), d.of(other)
			distance, n, k := d.distance(x, y), ownDraws, otherDraws
			if d.kind == overNodes {
				n, k = len(x), len(y)
			}
			g := gapOf(distance, d.margin, kolmogorovChance(distance, n, k))
			g.wide = distance > 2*d.margin
			m.Value, c.Outcomes[d.key] = result.Number(distance), g.outcome(typedLevel)
		}
		c.Distances = append(c.Distances, m)
	}
}

func (d distribution) distance(x, y []float64) float64 {
	sizes := [2]float64{float64(len(x)), float64(len(y))}
	if d.kind == counted {
		sizes = [2]float64{floats.Sum(x), floats.Sum(y)}
	}
	switch {
	case sizes[0] == 0 && sizes[1] == 0:
		return 0
	case sizes[0] == 0 || sizes[1] == 0 || d.kind == counted && len(x) != len(y):
		return 1
	case d.kind != counted:
		slices.Sort(x)
		slices.Sort(y)
		return stat.KolmogorovSmirnov(x, nil, y, nil)
	}
	sum := 0.0
	for i := range x {
		sum += math.Abs(x[i]/sizes[0] - y[i]/sizes[1])
	}
	return min(1, sum/2)
}

// independent returns how many independent draws a relation's rows are worth, if those of one source are alike.
func independent(s side) int {
	if s.events != nil {
		return effectiveNumber(s.events.OutRows())
	}
	return effectiveNumber(s.OutRows())
}

// effectiveNumber returns Kish's effective number of some groups, given the rows of each.
func effectiveNumber(rows []float64) int {
	return max(1, int(floats.Sum(rows)*floats.Sum(rows)/max(1, floats.Dot(rows, rows))))
}

// judgedStatistics gives for each main statistic of a relation the number of nodes that each of the things which it
// counts depends on, or 0 if it is no count.
var judgedStatistics = map[string]float64{
	"edge_rows": 1, "distinct_ordered_pairs": 1, "distinct_pairs": 1, "largest_strong_component": 1,
	"triangles": 3, "butterflies": 4, "reciprocity": 0, "burstiness": 0,
}

// judgeStatistics keeps a count that is within a tenth, and another statistic within 0.05. Beyond that it is at best
// unsure, unless the count is so small that it varies as much by itself.
func (c *TypedRelation) judgeStatistics(own, other side) {
	variance := 1/float64(independent(own)) + 1/float64(independent(other))
	for i, m := range c.Statistics[0] {
		order, judged := judgedStatistics[m.Metric.Key]
		want, known := m.Value.Float()
		got, found := c.Statistics[1][i].Value.Float()
		if !judged || !known || !found || c.Link {
			continue
		}
		g := gap{math.Abs(got-want) > distanceMargin, true, normalChance(got-want, variance/4)}
		if order > 0 {
			change, counting := math.Log((got+0.5)/(want+0.5)), 1/(got+0.5)+1/(want+0.5)
			g.matters, g.wide = math.Abs(got-want) > StatisticMargin*want, normalChance(change, counting) < 0.05
			g.chance = normalChance(change, counting+order*variance)
		}
		c.Outcomes[m.Metric.Key] = g.outcome(typedLevel)
	}
}
