package mosaic

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Sketch is a model written by hand: equal tiles in a ring, each a class, with skewed degrees
// and a chosen clustering. A clustering that its tiles cannot hold is only approached.
type Sketch struct {
	Tiles      int     `json:"tiles" help:"how many; each is a class"`
	Degree     float64 `json:"degree" help:"the mean degree"`
	Deviation  float64 `json:"deviation" help:"of the degrees"`
	Within     float64 `json:"within" help:"the share of edges inside tiles; the rest join each tile to the next"`
	Clustering float64 `json:"clustering" help:"the average clustering"`
}

// OnlyParameters implements [gen.Parametric].
func (Sketch) OnlyParameters() bool { return true }

// Sample implements [gen.Model].
func (s Sketch) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	const size = 1 << 20 // Of a tile in the model. It is large, so that nothing is lost in rounding.
	if s.Tiles < 1 || s.Tiles > mostTiles || !within(s.Degree, 0, size) || !within(s.Deviation, 0, size) ||
		!within(s.Within, 0, 1) || !within(s.Clustering, 0, 1) {
		return nil, fmt.Errorf("tiles must be from 1 to %d, degree and deviation from 0 to %d, "+
			"and within and clustering from 0 to 1", mostTiles, size)
	}
	c := parameters{
		Origin:  plainOrigin,
		Kinds:   make([]kind, s.Tiles),
		Bands:   []band{{Mean: s.Degree, Deviation: s.Deviation}},
		Targets: targets{Clustering: &s.Clustering},
	}
	// This is only a first guess, which polishing corrects.
	triangles := int(min(size*s.Clustering*max(0, s.Degree*(s.Degree-1))/6, math.MaxInt64/mostTiles/2))
	edges := grid[int](s.Tiles, s.Tiles)
	for r := range s.Tiles {
		next := (r + 1) % s.Tiles
		edges[r][r] += int(size * s.Degree / 2 * s.Within)
		edges[min(r, next)][max(r, next)] += int(size * s.Degree / 2 * (1 - s.Within))
	}
	for r, row := range edges {
		c.Classes = append(c.Classes, strconv.Itoa(r))
		c.Tiles = append(c.Tiles, tile{
			Kinds: histogram{{Key: r, Count: size}}, Bands: histogram{{Key: 0, Count: size}},
			Edges: tally.New(row), Triangles: triangles,
		})
	}
	return (&Model{params: c}).Sample(ctx, n, src)
}
