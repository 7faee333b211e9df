package mosaic

// All of this is post-processing, and never sees the original. It is the method of simulated moments: it wires rings,
// measures them as the original was measured, and keeps the ring that agrees.

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A search on a large graph starts on one of searchedEdges. With under fewestSearched, chance hides all slopes.
const searchedEdges, fewestSearched = 100_000, 30

// A guess is a ring in standard normal coordinates, so that its distance from 0 says how unusual it is.
type guess [axes]float64

const (
	byHeat = iota
	byCooling
	byTeams
	byTilt
	byPull
	byClosure
	byShortcuts
	axes
)

// unstructured gives a random graph. The starts lie far apart, and it is the first of them.
var (
	unstructured = guess{byHeat: 3, byTeams: -3}
	starts       = []guess{
		unstructured, {byHeat: 1.5, byTeams: -2}, {byHeat: 0.7, byTeams: -1}, {},
		{byHeat: -0.7, byTeams: 0.7}, {byTeams: 1.5, byClosure: 1}, {byHeat: -0.5, byTeams: 0.5, byTilt: 1.5},
	}
)

func (s survey) ring(x guess) ring {
	// Most graphs have few small components, so their count is shrunk, and to 0 where noise could explain it.
	strays := max(1e-9, s.components.value-1)
	strays = max(0, strays-2*s.components.noise*s.components.noise/strays)
	return ring{
		Heat:      round(0.5 * math.Exp(x[byHeat]*(1.5+max(0, x[byHeat])))),
		Cooling:   round(0.4 * x[byCooling]),
		Teams:     round(0.2 * math.Exp(2*x[byTeams])),
		Tilt:      round(x[byTilt]),
		Pull:      round(0.5 * x[byPull]),
		Closure:   round(1 / (1 + math.Exp(-1-x[byClosure]))),
		Shortcuts: round(0.1 * math.Exp(1.5*x[byShortcuts])),
		Strays:    round(min(strays/float64(len(s.degrees)), 0.5)),
		Growth:    round(min(max(0, s.clustering.value), 0.6)), // Where triangles are rare, most are pairs.
	}
}

// A trial is what one graph from a guess has for the readings, scaled to the original's size.
type trial struct {
	triangles, clustering, correlation, returns float64

	path          float64 // The mean length of a shortest path, or 1.
	assortativity *float64
}

func (p crowd) graph(ctx context.Context, r ring, src random.Source) *graph.Graph {
	g, _ := graph.New(len(p.degrees), p.wire(ctx, r, p.teams(r, src.For("teams")), src.Rand())) // They are in range.
	return g
}

func (s survey) measure(ctx context.Context, g *graph.Graph, src random.Source) (t trial, err error) {
	triangles, err := stats.CountTriangles(ctx, g)
	if err != nil {
		return t, err
	}
	paths, err := stats.ShortestPaths(ctx, g, stats.SampleNodes(g, 64, src.For("sources")))
	if err != nil {
		return t, err
	}
	scale := float64(len(s.degrees)) / float64(g.NumNodes())
	t.triangles = scale * float64(triangles.Total())
	t.clustering, _ = triangles.AverageClustering().Float()
	t.correlation = scale * float64(s.mixing.sum(g)) / s.mixing.unit
	t.returns = scale * float64(s.routes.returns(ctx, g))
	t.path = *cmp.Or(optional(paths.MeanLength()), new(1.0))
	t.assortativity = optional(stats.Assortativity(g))
	return t, ctx.Err()
}

// try wires and measures a graph for each guess, all with the same random numbers.
func (s survey) try(ctx context.Context, people crowd, src random.Source, guesses ...guess) ([]trial, error) {
	trials, failures := make([]trial, len(guesses)), make([]error, len(guesses))
	err := parallel.For(ctx, len(guesses), 1, func(b parallel.Block) {
		g := people.graph(ctx, s.ring(guesses[b.Index]), src)
		trials[b.Index], failures[b.Index] = s.measure(ctx, g, src)
	})
	if err != nil {
		return trials, err
	}
	return trials, errors.Join(failures...)
}

// misfits returns a trial's residuals, in deviations. Beside its noise, each allows for what polishing makes up or a
// ring cannot match. The last is no reading: it holds paths near those of real networks.
func (s survey) misfits(t trial, randomPath float64) []float64 {
	return []float64{
		s.triangles.misfit(t.triangles, 0.04),
		s.clustering.misfit(t.clustering, 0.08),
		s.returns.misfit(t.returns, 0.05),
		(t.correlation - s.correlation.value) / math.Hypot(s.correlation.noise, 0.03),
		math.Log1p(math.Pow(t.path/randomPath/longestStretch, 20)),
	}
}

// start returns the best of some guesses, and the mean path of the first.
func (s survey) start(
	ctx context.Context, people crowd, src random.Source, guesses ...guess,
) (x guess, path float64, err error) {
	trials, err := s.try(ctx, people, src, guesses...)
	least := math.Inf(1)
	for i, t := range trials {
		if loss := guesses[i].loss(s.misfits(t, trials[0].path)); loss < least {
			x, least = guesses[i], loss
		}
	}
	return x, trials[0].path, err
}

// search returns about the likeliest guess, and the mean path of a random graph. For a large crowd it
// searches on fewer people first, and only briefly at the full size.
func (s survey) search(ctx context.Context, full, fewer crowd, src random.Source) (guess, float64, error) {
	thorough, brief := []int{axes, axes, axes, 2, 2, 2, 2, 2, 2, 2, 0, 0, 0}, []int{axes, 0, 0, 2, 0, 0}
	if full.size() < fewestSearched {
		return s.start(ctx, full, src.For("start"), unstructured)
	}
	if full.size() <= 2*searchedEdges {
		fewer = full
	}
	x, randomPath, err := s.start(ctx, fewer, src.For("start"), starts...)
	if err == nil && fewer.size() <= 2*searchedEdges { // A dense graph cannot be made so small.
		x, err = s.descend(ctx, fewer, x, randomPath, thorough, src)
	}
	if err != nil || full.size() <= 2*searchedEdges {
		return x, randomPath, err
	}
	if _, randomPath, err = s.start(ctx, full, src.For("start"), unstructured); err != nil {
		return x, 0, err
	}
	x, err = s.descend(ctx, full, x, randomPath, brief, src.For("full"))
	return x, randomPath, err
}

// descend improves a guess by a stochastic Gauss-Newton method. Each round measures the slopes along as many axes as
// the schedule says. The steps shrink, to average out the chance in each trial.
func (s survey) descend(
	ctx context.Context, people crowd, x guess, randomPath float64, schedule []int, src random.Source,
) (guess, error) {
	const width, setback, farthest = 0.4, 1, 3
	last, before, longest := x, []float64(nil), 1.5
	slopes, axis := grid[float64](axes, len(s.misfits(trial{}, 1))), 0
	for round, probes := range schedule {
		guesses, side := slices.Repeat([]guess{x}, 1+probes), math.Copysign(width, float64(round%2)-0.5)
		for i := range probes {
			guesses[1+i][(axis+i)%axes] += side
		}
		trials, err := s.try(ctx, people, src.At(round), guesses...)
		if err != nil {
			return x, err
		}
		misfits, kept := s.misfits(trials[0], randomPath), 0.25*float64(min(round, 2))
		for _, t := range trials[1:] {
			for i, misfit := range s.misfits(t, randomPath) {
				slopes[axis][i] = kept*slopes[axis][i] + (1-kept)*(misfit-misfits[i])/side
			}
			axis = (axis + 1) % axes
		}
		if before == nil || x.loss(misfits) < last.loss(before)+setback {
			last, before = x, misfits
		} else { // The step did harm, so it is taken again, with the new slopes and half the length.
			x, misfits, before, longest = last, before, nil, longest/2
		}
		step := x.step(slopes, misfits)
		gain := min(1, 5/float64(round+1)) / max(1, floats.Norm(step, 2)/longest)
		for i := range x {
			x[i] = min(max(-farthest, x[i]-gain*step[i]), farthest)
		}
	}
	return x, nil
}

func (x guess) loss(misfits []float64) float64 { return floats.Norm(slices.Concat(misfits, x[:]), 2) }

// step returns the Gauss-Newton step for the misfits and the guess's own distance from 0, with its sign reversed.
func (x guess) step(slopes [][]float64, misfits []float64) []float64 {
	system := mat.NewDense(len(misfits)+len(x), len(x), nil)
	for axis, column := range slopes {
		system.SetCol(axis, slices.Concat(column, make([]float64, len(x))))
		system.Set(len(misfits)+axis, axis, 1)
	}
	step := mat.NewVecDense(len(x), nil)
	if step.SolveVec(system, mat.NewVecDense(len(misfits)+len(x), slices.Concat(misfits, x[:]))) != nil {
		step.Zero()
	}
	return step.RawVector().Data
}
