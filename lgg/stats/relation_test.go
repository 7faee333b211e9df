package stats_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A sample is a random relation, with what brute force needs of it.
type sample struct {
	*stats.Relation
	g                *graph.Graph
	of               graph.Relation
	sources, targets []int32
	times            []int64 // In steps.
}

// eachSample tests a property on directed, undirected and two-mode relations, alone and among others.
func eachSample(t *testing.T, property func(*rapid.T, sample)) {
	t.Helper()
	for _, kind := range []string{"directed", "undirected", "follows", "ratings"} {
		t.Run(kind, func(t *testing.T) {
			check.Property(t, func(t *rapid.T) {
				if strings.HasSuffix(kind, "directed") {
					property(t, sampleOf(testgraph.Events(t, 8, kind == "directed"), ""))
				} else {
					property(t, sampleOf(testgraph.Shop(t), kind))
				}
			})
		})
	}
}

func sampleOf(g *graph.Graph, name string) sample {
	s := sample{Relation: check.Must(stats.Of(g, name)), g: g, of: check.Must(g.Relation(name))}
	s.sources, s.targets = check.Must(g.NodeSet(s.of.From)).Nodes, check.Must(g.NodeSet(s.of.To)).Nodes
	s.times = check.Must(s.of.Table.Column("time")).Integers
	return s
}

func (s sample) nodes() []int32 {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.sources, s.targets))))
}

// timesOf returns the ascending times of the rows that pass a test, which an undirected row may pass either way.
func (s sample) timesOf(passes func(u, v int32) bool) (times []int64) {
	for row, e := range s.of.Edges {
		if passes(e.U, e.V) || !s.of.Directed && passes(e.V, e.U) {
			times = append(times, s.times[row])
		}
	}
	slices.Sort(times)
	return times
}

func (s sample) on(from, to int32) []int64 {
	return s.timesOf(func(u, v int32) bool { return u == from && v == to })
}

func (s sample) has(u, v int32) bool { return len(s.on(u, v)) > 0 }

func (s sample) pairs() (pairs []graph.Edge) {
	for _, u := range s.sources {
		for _, v := range s.targets {
			if s.has(u, v) && (s.of.Directed || u <= v) {
				pairs = append(pairs, graph.Edge{U: u, V: v})
			}
		}
	}
	return pairs
}

func TestDegreesAndRepeatsAreThoseOfBruteForce(t *testing.T) {
	eachSample(t, func(t *rapid.T, s sample) {
		out, outRows := make([]float64, len(s.sources)), make([]float64, len(s.sources))
		in, inRows := make([]float64, len(s.targets)), make([]float64, len(s.targets))
		for i, u := range s.sources {
			for j, v := range s.targets {
				rows := float64(len(s.on(u, v)))
				out[i], in[j] = out[i]+min(1, rows), in[j]+min(1, rows)
				outRows[i], inRows[j] = outRows[i]+rows, inRows[j]+rows
			}
		}
		check.Equal(t, "degrees", [][]float64{s.OutDegrees(), s.InDegrees()}, [][]float64{out, in})
		check.Equal(t, "rows", [][]float64{s.OutRows(), s.InRows()}, [][]float64{outRows, inRows})
		check.Equal(t, "strengths", [][]float64{s.OutStrengths(), s.InStrengths()}, [][]float64{outRows, inRows})
		var pairRows []float64
		for _, e := range s.pairs() {
			pairRows = append(pairRows, float64(len(s.on(e.U, e.V))))
		}
		check.Equal(t, "rows on a pair", s.PairRows(), pairRows)
	})
}

func TestStrongComponentsReachEachOther(t *testing.T) {
	eachSample(t, func(t *rapid.T, s sample) {
		nodes, reaches := s.nodes(), map[[2]int32]bool{}
		for _, via := range nodes {
			for _, u := range nodes {
				for _, v := range nodes {
					reaches[[2]int32{u, v}] = reaches[[2]int32{u, v}] || u == v || s.has(u, v) ||
						(reaches[[2]int32{u, via}] || s.has(u, via)) && (reaches[[2]int32{via, v}] || s.has(via, v))
				}
			}
		}
		var want stats.Partition
		for i, u := range nodes {
			first := slices.IndexFunc(nodes, func(v int32) bool {
				return reaches[[2]int32{u, v}] && reaches[[2]int32{v, u}]
			})
			if first == i {
				want.Of, want.Sizes = append(want.Of, int32(len(want.Sizes))), append(want.Sizes, 1)
			} else {
				want.Of = append(want.Of, want.Of[first])
				want.Sizes[want.Of[first]]++
			}
		}
		check.Equal(t, "components", s.StrongComponents(), want)
	})
}

// triadExamples are the arcs of each class, from NetworkX's documentation of triad_graph.
var triadExamples = []string{
	"", "ab", "ab ba", "ba bc", "ab cb", "ab bc", "ac ca bc", "ac ca cb", "ab cb ac", "ba cb ac", "ab ba ac ca",
	"bc ba ac ca", "ab cb ac ca", "ab bc ac ca", "ab bc cb ac ca", "ab ba bc cb ac ca",
}

func TestTheTriadCensusIsThatOfEveryTriple(t *testing.T) {
	eachSample(t, func(t *rapid.T, s sample) {
		want, nodes := make([]float64, 16), s.nodes()
		classes := map[[3]int32]int{}
		for _, a := range nodes {
			for _, b := range nodes {
				for _, c := range nodes {
					if a == b || b == c || a == c {
						continue
					}
					named := map[byte]int32{'a': a, 'b': b, 'c': c}
					arcs := slices.DeleteFunc(strings.Fields("ab ac ba bc ca cb"), func(arc string) bool {
						return !s.has(named[arc[0]], named[arc[1]])
					})
					for class, example := range triadExamples {
						if slices.Equal(arcs, slices.Sorted(strings.FieldsSeq(example))) {
							classes[[3]int32(slices.Sorted(maps.Values(named)))] = class
						}
					}
				}
			}
		}
		for _, class := range classes {
			want[class]++
		}
		check.Equal(t, "census", check.Must(s.Triads(t.Context())).Floats(), want)
	})
}

func gapsOf(times []int64) (gaps []float64) {
	for i := 1; i < len(times); i++ {
		gaps = append(gaps, float64(times[i]-times[i-1]))
	}
	return gaps
}

func TestGapsAndRepliesAreThoseOfBruteForce(t *testing.T) {
	eachSample(t, func(t *rapid.T, s sample) {
		var atNodes, onPairs, replies []float64
		for _, source := range s.sources {
			atNodes = append(atNodes, gapsOf(s.timesOf(func(u, _ int32) bool { return u == source }))...)
		}
		for _, e := range s.pairs() {
			sent := s.on(e.U, e.V)
			onPairs = append(onPairs, gapsOf(sent)...)
			answers := map[int64]int64{} // The latest row that each time is the first to follow.
			for _, received := range s.on(e.V, e.U) {
				if i := slices.IndexFunc(sent, func(t int64) bool { return t > received }); i >= 0 {
					answers[sent[i]] = received
				}
			}
			for _, at := range slices.Sorted(maps.Keys(answers)) {
				if s.of.Directed && e.U != e.V {
					replies = append(replies, float64(at-answers[at]))
				}
			}
		}
		check.Equal(t, "gaps at nodes", s.NodeGaps(), atNodes)
		check.Equal(t, "gaps on pairs", s.PairGaps(), onPairs)
		check.Equal(t, "replies", s.ReplyTimes(), replies)
	})
}

// motifName names three rows by the order in which their nodes appear. It is empty if they have four nodes or a loop.
func motifName(rows [3]graph.Edge, arrow string) string {
	var seen []int32
	var words []string
	for _, e := range rows {
		for _, v := range []int32{e.U, e.V} {
			if !slices.Contains(seen, v) {
				seen = append(seen, v)
			}
		}
		if e.U == e.V || len(seen) > 3 {
			return ""
		}
		words = append(words, fmt.Sprintf("%c%s%c", 'a'+slices.Index(seen, e.U), arrow, 'a'+slices.Index(seen, e.V)))
	}
	return strings.Join(words, " ")
}

// undirectedMotifName is the least name that the rows have in any directions.
func undirectedMotifName(rows [3]graph.Edge) (name string) {
	for ways := range 8 {
		turned := rows
		for i, e := range rows {
			if ways>>i&1 == 1 {
				turned[i] = graph.Edge{U: e.V, V: e.U}
			}
		}
		name = min(cmp.Or(name, "z"), motifName(turned, "–"))
	}
	return name
}

func TestMotifsAreThoseOfEveryThreeRows(t *testing.T) {
	eachSample(t, func(t *rapid.T, s sample) {
		window := rapid.Int64Range(1, 31).Draw(t, "window")
		motifs := check.Must(s.Motifs(t.Context(), time.Duration(window)*time.Second))
		names, rows := motifs.Names(), s.of.Edges
		want := make([]float64, len(names))
		for i := range rows {
			for j := range rows {
				for k := range rows {
					if s.times[i] >= s.times[j] || s.times[j] >= s.times[k] || s.times[k]-s.times[i] > window {
						continue
					}
					three := [3]graph.Edge{rows[i], rows[j], rows[k]}
					name := motifName(three, "→")
					if name != "" && !s.of.Directed {
						name = undirectedMotifName(three)
					}
					if name != "" {
						want[slices.Index(names, name)]++
					}
				}
			}
		}
		check.Equal(t, "motifs", motifs.Floats(), want)
	})
}

func TestButterfliesAreTheCyclesOfFour(t *testing.T) {
	eachSample(t, func(t *rapid.T, s sample) {
		joined := func(u, v int32) bool { return u != v && (s.has(u, v) || s.has(v, u)) }
		diagonals, nodes := 0, s.nodes()
		for i, u := range nodes {
			for _, v := range nodes[:i] {
				unshared := func(w int32) bool { return !joined(u, w) || !joined(v, w) }
				shared := len(slices.DeleteFunc(s.nodes(), unshared))
				diagonals += shared * (shared - 1) / 2
			}
		}
		check.Equal(t, "butterflies", check.Must(s.Butterflies(t.Context())), int64(diagonals/2))
	})
}

func TestASummaryHasItsMetricsWithinTheirRanges(t *testing.T) {
	eachSample(t, func(t *rapid.T, s sample) {
		summary := check.Must(s.Summary(t.Context(), stats.Options{}))
		check.Equal(t, "metrics", len(summary), len(s.Metrics()))
		for i, m := range summary {
			check.Equal(t, "metric", m.Metric, s.Metrics()[i])
		}
		for _, m := range check.Must(stats.Summary(t.Context(), s.g)) {
			x, defined := m.Value.Float()
			if defined && !m.Metric.Range().Holds(x) || m.Value.Reason() == "it was not measured" {
				t.Errorf("%s is %v", m.Metric.Key, m.Value)
			}
		}
	})
}
