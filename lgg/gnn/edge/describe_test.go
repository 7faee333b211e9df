package edge

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

func TestARowIsDescribedByTheEarlierOnesAlone(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		r := testgraph.Events(t, 4, true).Relations()[0]
		target, times := check.Must(newTarget(r, "row", Number)), r.Times()
		d := newDescriber(target, coding{unit: 1}, num.Pick(r.Edges, target.rows, graph.Edge{}))
		d.inOrder(target.rows)
		for example, row := range target.rows {
			var counts, sums [byTarget + 1]float64
			for other, f := range r.Edges {
				e := r.Edges[row]
				matches := []bool{f.U == e.U, f.V == e.V, f == e, f == reversed(e), f.V == e.U, f.U == e.V}
				for tally, counted := range matches {
					if counted && times[other] < times[row] {
						counts[tally]++
						sums[tally] += float64(other)
					}
				}
			}
			for tally, count := range counts {
				want := []float32{float32(math.Log1p(count)), float32(math.Asinh(sums[tally] / (count + 1)))}
				check.Near(t, "count and mean", d.features.Row(example)[3*tally:][:2], want, 1e-5)
			}
		}
	})
}

func TestAQuizSetsABatchAgainstPairsOutsideIt(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Events(t, 8, rapid.Bool().Draw(t, "directed"))
		line := timelineOf(g.Relations()[0])
		earlier, later := line.split(0.4)
		if len(earlier) > 0 && len(later) > 0 && line.times[earlier[len(earlier)-1]] >= line.times[later[0]] {
			t.Fatal("the split parts rows of one time")
		}
		isIn := func(rows []int, pair graph.Edge) bool {
			return slices.ContainsFunc(rows, func(row int) bool {
				return line.Edges[row] == pair || !line.Directed && line.Edges[row] == reversed(pair)
			})
		}
		q := newQuiz(g, line, 1, random.Seed(1))
		q.history.add(earlier)
		q.ask(later, mostTest, batchSize)
		for i, pair := range q.pairs {
			check.Equal(t, "is in the batch", isIn(later, pair), i%perRow == actual)
			check.Equal(t, "EdgeBank", q.everSeen[i] == 1, isIn(earlier, pair))
			switch i % perRow {
			case randomNegative:
				check.Equal(t, "source", pair.U, q.pairs[i-1].U)
			case historicalNegative:
				isRandom := pairOf(line.Relation, pair) == pairOf(line.Relation, q.pairs[i-1])
				check.Equal(t, "is historical, or else the random one", isIn(earlier, pair) || isRandom, true)
			}
		}
	})
}

func TestScoresOfASmallCaseAreThoseWorkedOutByHand(t *testing.T) {
	values := func(g guesses, truth table.Column) (numbers []float64) {
		for _, value := range g.score(truth) {
			numbers = append(numbers, check.Defined(value))
		}
		return numbers
	}
	check.Near(t, "numbers", values(guesses{numbers: []float64{1, 4, 3}}, table.FromFloats([]float64{1, 2, 6})),
		[]float64{math.Sqrt(13.0 / 3), 5.0 / 3, 1.0 / 14, 0.5}, 1e-12)
	g := guesses{classes: []string{"b", "a"}, chances: graph.NewMatrix(4, 2)}
	g.chances.Data = []float32{0.1, 0.9, 0.7, 0.3, 0.6, 0.4, 0.2, 0.8}
	truth := table.Column{Kind: table.Text, Texts: []string{"a", "a", "b", "c"}}
	check.Near(t, "classes", values(g, truth), []float64{0.5, 0.5, (2*0.5 + 2.0/3 + 0.5) / 4}, 1e-12)
}
