package rows_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/random"
)

// mixed has sparse columns, and dense ones far from 0.
func mixed(n int, seed uint64) rows.Cloud {
	x, rng := graph.NewMatrix(n, 12), random.Seed(seed).Rand()
	for i := range x.Data {
		if i%12 < 3 {
			x.Data[i] = 1000 + rng.Float32()
		} else if rng.IntN(4) == 0 {
			x.Data[i] = 1
		}
	}
	center, _ := x.AllMoments()
	return rows.Cloud{X: x, Center: center}
}

func TestNearestAgreesWithBruteForce(t *testing.T) {
	a, b := mixed(60, 1), mixed(2100, 2)
	direction := func(c rows.Cloud, i int) (d []float64) {
		for j, value := range c.X.Row(i) {
			d = append(d, float64(value-c.Center[j]))
		}
		return floats.ScaleTo(d, 1/floats.Norm(d, 2), d)
	}
	inB, inA, err := rows.NearestByCosine(t.Context(), a, b)
	check.OK(t, err)
	for _, side := range []struct {
		from, to rows.Cloud
		matches  []rows.Match
	}{{a, b, inB}, {b, a, inA}} {
		for i, m := range side.matches {
			best, own := math.Inf(-1), direction(side.from, i)
			for j := range side.to.X.Rows {
				best = max(best, floats.Dot(own, direction(side.to, j)))
			}
			check.Near(t, "cosine", float64(m.Cosine), best, 1e-5)
			check.Near(t, "that of its row", floats.Dot(own, direction(side.to, m.Row)), best, 1e-5)
		}
	}
	check.SameOnAnyCores(t, "matches", func() []rows.Match {
		inB, inA, _ := rows.NearestByCosine(t.Context(), a, b)
		return slices.Concat(inB, inA)
	})
}

func TestGroupsFollowClusters(t *testing.T) {
	x, members := graph.NewMatrix(90, 2), make([]int32, 90)
	for v := range members {
		members[v], x.Row(v)[0], x.Row(v)[1] = int32(v), float32(100*(v%3)), float32(v)/90
	}
	groups := rows.BisectingKMeans(t.Context(), x, members, 20, random.Seed(1).Rand())
	check.Equal(t, "groups", len(groups), 3)
	for _, group := range groups {
		check.Near(t, "the mean", rows.Mean(x, group)[0], float32(100*(group[0]%3)), 1e-3)
	}
}

func TestASpacesNearestRowsAreThoseOfBruteForce(t *testing.T) {
	x, rng := graph.NewMatrix(80, 6), random.Seed(1).Rand()
	for i := range x.Data {
		if i%6 == 0 {
			x.Data[i] = float32(500 + 40*rng.NormFloat64())
		} else if rng.IntN(2) == 0 {
			x.Data[i] = rng.Float32()
		}
	}
	var wide []float64
	for v := range x.Rows {
		wide = append(wide, float64(x.Row(v)[0]))
	}
	_, deviation := stat.PopMeanStdDev(wide, nil)
	query, distances := []float32{520, 0.5, 0, 0, 1, 0}, make([]float64, x.Rows)
	for v := range distances {
		distances[v] = math.Abs(wide[v]-520) / deviation
		for j := 1; j < x.Cols; j++ {
			distances[v] = math.Hypot(distances[v], float64(x.Row(v)[j]-query[j]))
		}
	}
	order := make([]int, x.Rows)
	floats.Argsort(distances, order)
	for i, got := range check.Must(rows.NewSpace(x).Nearest(t.Context(), [][]float32{query}))[0] {
		check.Equal(t, "row", got.Row, order[i])
		check.Near(t, "distance", got.Distance, distances[i], 1e-3)
	}
}
