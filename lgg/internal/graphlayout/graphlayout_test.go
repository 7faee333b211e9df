package graphlayout

import (
	"context"
	"fmt"
	"math"
	"math/cmplx"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
)

func grid(side int32) *graph.Graph {
	var edges []graph.Edge
	for v := range side * side {
		if v%side > 0 {
			edges = append(edges, graph.Edge{U: v - 1, V: v})
		}
		if v >= side {
			edges = append(edges, graph.Edge{U: v - side, V: v})
		}
	}
	return check.Must(graph.New(int(side*side), edges))
}

func nearest(points []complex128, v int) (other int) {
	least := math.Inf(1)
	for u, p := range points {
		if squared := dot(p-points[v], p-points[v]); u != v && squared < least {
			other, least = u, squared
		}
	}
	return other
}

func TestAGridUnfolds(t *testing.T) {
	for _, side := range []int{33, 50, 71} {
		points := Points(check.Must(Of(t.Context(), grid(int32(side)))))
		clockwise := 0
		for v := range side * (side - 1) {
			if v%side < side-1 && imag((points[v+side]-points[v])/(points[v+1]-points[v])) < 0 {
				clockwise++
			}
		}
		cells := (side - 1) * (side - 1)
		check.Equal(t, fmt.Sprint("cells that are turned over, of ", cells), min(clockwise, cells-clockwise), 0)
	}
}

func TestSparseCommunitiesAreDrawnApart(t *testing.T) {
	const n, communities = 16_000, 8
	rng := random.Seed(1).Rand()
	var edges []graph.Edge
	for i := range int32(4 * n) {
		u, v := i%n, rng.Int32N(n)
		if rng.IntN(4) > 0 { // Three edges in four stay in a community.
			v += u%communities - v%communities
		}
		edges = append(edges, graph.Edge{U: u, V: v})
	}
	points := Points(check.Must(Of(t.Context(), check.Must(graph.New(n, edges)))))
	var alike float64
	for v := 0; v < n; v += 50 {
		if nearest(points, v)%communities == v%communities {
			alike += 50.0 / n
		}
	}
	check.Near(t, "the share of nodes whose nearest is of their community", alike, 1, 0.05)
}

// awkward has a star, a clique, a path, twins, triangles, pairs and isolated nodes.
func awkward() *graph.Graph {
	return testgraph.Joined(4000, func(u, v int) bool {
		u, v = min(u, v), max(u, v)
		return u == 0 && v < 1500 || u >= 1500 && v < 1550 || u >= 1550 && v < 2000 && v == u+1 ||
			u >= 2000 && u < 2002 && v < 2400 || u >= 2400 && v < 3000 && u/3 == v/3 ||
			u >= 3000 && v < 3500 && u/2 == v/2
	})
}

func TestHubsAndManyComponentsHaveRoom(t *testing.T) {
	g := awkward()
	points := Points(check.Must(Of(t.Context(), g)))
	_, size := Extent(points)
	check.Near(t, "the area of a node", real(size)*imag(size)/float64(len(points)), 3, 2)
	check.Near(t, "width over height", real(size)/imag(size), 1, 0.5)
	for v, p := range points {
		for u, q := range points[:v] {
			if !(dot(p-q, p-q) > 1e-4) {
				t.Fatalf("nodes %d and %d are at %.3f and %.3f", u, v, q, p)
			}
		}
	}
	var boxes [][2]complex128
	for _, nodes := range components(g) {
		var own []complex128
		for _, v := range nodes {
			own = append(own, points[v])
		}
		low, size := Extent(own)
		high := low + size
		for _, b := range boxes {
			if real(low) <= real(b[1]) && real(b[0]) <= real(high) &&
				imag(low) <= imag(b[1]) && imag(b[0]) <= imag(high) {
				t.Fatalf("the component of node %d lies on another", nodes[0])
			}
		}
		boxes = append(boxes, [2]complex128{low, high})
	}
}

func TestALayoutIsTheSameOnAnyCores(t *testing.T) {
	for _, g := range []*graph.Graph{awkward(), grid(50)} {
		check.SameOnAnyCores(t, "places", func() []float64 { return check.Must(Of(t.Context(), g)) })
	}
}

func TestTheTreeAgreesWithTheSumOverAllPairs(t *testing.T) {
	const n = 1500
	rng := random.Seed(1).Rand()
	places, masses := make([]complex128, n), make([]float64, n)
	for v := range places {
		places[v], masses[v] = complex(rng.NormFloat64(), rng.ExpFloat64()), 1+rng.ExpFloat64()
	}
	copy(places, make([]complex128, 3*leafBodies)) // These share a spot.
	for steep, power := range map[bool]float64{false: 2, true: 3} {
		pushes := make([]complex128, n)
		newTree(masses).repel(places, pushes, make([]float64, n), steep)
		var meanError float64
		for v, p := range places {
			var want complex128
			for u, q := range places {
				if p != q {
					want += times(masses[u]*masses[v]/math.Pow(cmplx.Abs(p-q), power), p-q)
				}
			}
			meanError += cmplx.Abs(pushes[v]-want) / cmplx.Abs(want) / n
		}
		check.Near(t, "the mean relative error", meanError, 0, 0.06)
	}
}

// A watcher ends the work at the first report from its second half.
type watcher struct {
	cancel func()
	last   progress.State
}

func (*watcher) Notice(string) {}

func (w *watcher) Update(s progress.State) {
	w.last = s
	if 2*s.Done >= s.Total {
		w.cancel()
	}
}

func TestALayoutReportsProgressAndStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	w := &watcher{cancel: cancel}
	check.Is(t, check.Err(Of(progress.With(ctx, w), grid(50))), context.Canceled)
	check.Near(t, "the share that was done", float64(w.last.Done)/float64(w.last.Total), 0.5, 0.02)
	check.Equal(t, "ended", w.last.Ended, true)
}

func TestTooLargeAGraphIsRefused(t *testing.T) {
	check.Fails(t, check.Err(Of(t.Context(), check.Must(graph.New(mostNodes+1, nil)))), "holds 1,000,000 nodes")
}

func BenchmarkGrid(b *testing.B) {
	for _, side := range []int32{224, 708} {
		b.Run(fmt.Sprint(side*side), func(b *testing.B) {
			for g := grid(side); b.Loop(); {
				check.Must(Of(b.Context(), g))
			}
		})
	}
}

// BenchmarkPeers logs the time and quality of other libraries' layouts, and the quality of ours. It takes minutes.
func BenchmarkPeers(b *testing.B) {
	read := func(folder, file string) *graph.Graph {
		return check.Must(graphio.Read(b.Context(), testgraph.Data(b, folder, file), graphio.Options{}))
	}
	for name, g := range map[string]*graph.Graph{
		"grid":     grid(100),
		"lastfm":   read("lastfm-asia", "lastfm_asia_edges.csv"),
		"facebook": read("facebook-page", "facebook_edges.csv"),
	} {
		b.Run(name, func(b *testing.B) {
			var xy []float64
			for b.Loop() {
				xy = check.Must(Of(b.Context(), g))
			}
			var edges, places []byte
			for e := range g.Edges() {
				edges = fmt.Appendln(edges, e.U, e.V)
			}
			for _, p := range Points(xy) {
				places = fmt.Appendln(places, real(p), imag(p))
			}
			edgeFile, placeFile := filepath.Join(b.TempDir(), "edges"), filepath.Join(b.TempDir(), "places")
			check.OK(b, os.WriteFile(edgeFile, edges, 0o600))
			check.OK(b, os.WriteFile(placeFile, places, 0o600))
			const script = "testdata/time_layouts.py"
			peers := exec.CommandContext(b.Context(), testgraph.Python(b), script, edgeFile, placeFile)
			output, err := peers.CombinedOutput()
			b.Logf("\n%s", output)
			check.OK(b, err)
		})
	}
}
