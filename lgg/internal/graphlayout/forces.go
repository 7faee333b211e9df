package graphlayout

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
)

const (
	nodesInBlock = 1024
	coarseNodes  = 300 // The most in a level that has springs.
	finestRounds = 40
	momentum     = 0.8
	// gravityShare is how much of the repulsion a pull to the centre takes up, so that loose parts stay in the picture.
	gravityShare = 0.4
)

// byForces lays out a component. It merges neighbours, level by level, until one node is left. Then it undoes each
// level, and moves that level's nodes towards a balance of forces. It returns nil once ctx has ended.
//
// On coarse levels an edge of length d is a spring that pulls with d², and nodes repel with mᵤmᵥ/d, which unfolds
// the graph. On fine ones an edge pulls with 1, and nodes repel with mᵤmᵥ/d², which draws communities apart and
// keeps neighbours near. Each node's area is then about 1.
//
// Reference: Walshaw, Graph Drawing 2000, and Hu, Mathematica Journal 2005, for levels; Noack, Physical Review E 2009,
// for forces that are powers of d, and for masses that grow with the degree.
func byForces(ctx context.Context, finest level, report func(share float64)) []complex128 {
	n := len(finest.masses)
	if n <= 2 {
		return []complex128{0, 1}[:n]
	}
	rounds := func(l level) int { // Coarse levels are cheap, and decide the shape.
		return int(finestRounds * min(6, math.Sqrt(float64(n)/float64(len(l.masses)))))
	}
	rng := random.Seed(0).Rand()
	finest.shades = finest.blur(ctx, rng)
	levels, groupings := []level{finest}, [][]int32{}
	var done, total float64
	for l := finest; len(l.masses) > 1 && ctx.Err() == nil; {
		total += float64(len(l.masses) * rounds(l))
		groupOf, count := l.groups(rng)
		l = l.contract(groupOf, count)
		levels, groupings = append(levels, l), append(groupings, groupOf)
	}
	places := []complex128{0}
	for i := len(groupings) - 1; i >= 0 && ctx.Err() == nil; i-- {
		places = levels[i+1].scatter(places, groupings[i], rng)
		s := newSystem(levels[i], places)
		for left := rounds(s.level); left > 0 && ctx.Err() == nil; left-- {
			s.step(min(1, 3*float64(left)/float64(rounds(s.level)))) // It cools in the last third.
			done += float64(len(places))
			report(done / total)
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	rescale(places, math.Sqrt(float64(n)/(2*math.Pi))/radius(places)) // That of a disc of area n.
	return levelled(places)
}

// scatter places the members of each of the level's nodes at random around it.
func (l level) scatter(places []complex128, groupOf []int32, rng *rand.Rand) []complex128 {
	var mass float64
	for _, m := range l.masses {
		mass += m
	}
	reach := 0.3 * radius(places)
	if len(places) == 1 {
		reach = 1
	}
	finer := make([]complex128, len(groupOf))
	for v, group := range groupOf {
		spread := reach * math.Sqrt(l.masses[group]/mass)
		finer[v] = places[group] + complex(spread*rng.NormFloat64(), spread*rng.NormFloat64())
	}
	return finer
}

// A system is a level in motion. Its centre of mass is the origin.
type system struct {
	level
	isFine                     bool
	tree                       *tree
	places, velocities, pushes []complex128
	stiffness                  []float64
}

// newSystem scales the places so that the level as a whole would neither shrink nor grow.
func newSystem(l level, places []complex128) *system {
	n := len(places)
	s := &system{level: l, isFine: n > coarseNodes, tree: newTree(l.masses), places: places}
	s.velocities, s.pushes, s.stiffness = make([]complex128, n), make([]complex128, n), make([]float64, n)
	outward, _ := s.repel()
	var inward float64
	for v, p := range places {
		for _, a := range l.arcsOf(v) {
			squared := dot(places[a.to]-p, places[a.to]-p)
			inward += s.tension(a, squared) * squared / 2
		}
	}
	if s.isFine {
		rescale(places, math.Sqrt((1-gravityShare)*outward/inward))
	} else {
		rescale(places, math.Cbrt(outward/inward))
	}
	return s
}

// tension returns an arc's pull over its length, of which it takes the square.
func (s *system) tension(a arc, squared float64) float64 {
	if s.isFine {
		return float64(a.weight) / math.Sqrt(squared+1e-12)
	}
	return float64(a.weight) * math.Sqrt(squared)
}

// repel centres the places and finds the pushes. It returns Σ place·push, and the moment of inertia.
func (s *system) repel() (outward, inertia float64) {
	var moment complex128
	var mass float64
	for v, p := range s.places {
		moment, mass = moment+times(s.masses[v], p), mass+s.masses[v]
	}
	for v := range s.places {
		s.places[v] -= times(1/mass, moment)
	}
	s.tree.repel(s.places, s.pushes, s.stiffness, s.isFine)
	for v, p := range s.places {
		outward, inertia = outward+dot(p, s.pushes[v]), inertia+s.masses[v]*dot(p, p)
	}
	return math.Abs(outward), inertia
}

// step moves all nodes at once, each by the force on it over its stiffness, so that hubs do not overshoot.
func (s *system) step(rate float64) {
	outward, inertia := s.repel()
	gravity, edgeRate := 0.0, 2.0
	if s.isFine {
		gravity, edgeRate = gravityShare*outward/inertia, 1
	}
	parallel.Each(len(s.places), nodesInBlock, func(b parallel.Block) {
		for v := b.Lo; v < b.Hi; v++ {
			pull := gravity * s.masses[v]
			force, stiffness := s.pushes[v]-times(pull, s.places[v]), s.stiffness[v]+pull
			for _, a := range s.arcsOf(v) {
				apart := s.places[a.to] - s.places[v]
				tension := s.tension(a, dot(apart, apart))
				force, stiffness = force+times(tension, apart), stiffness+edgeRate*tension
			}
			s.velocities[v] = times(momentum, s.velocities[v]) + times(rate/stiffness, force)
		}
	})
	for v, velocity := range s.velocities {
		s.places[v] += velocity
	}
}

func times(k float64, p complex128) complex128 { return complex(k*real(p), k*imag(p)) }

func dot(p, q complex128) float64 { return real(p)*real(q) + imag(p)*imag(q) }

func rescale(points []complex128, factor float64) {
	for i, p := range points {
		points[i] = times(factor, p)
	}
}

// radius returns the root of the mean squared distance of points from the origin.
func radius(points []complex128) float64 {
	var sum float64
	for _, p := range points {
		sum += dot(p, p)
	}
	return math.Sqrt(sum / float64(len(points)))
}
