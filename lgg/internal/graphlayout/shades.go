package graphlayout

import (
	"context"
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// A shade is four random numbers that have been blurred along the edges, so that a community's nodes have much the
// same. A sparse community has no triangles to know it by, and without shades its nodes would merge with others'.
//
// Reference: the algebraic distance of Ron, Safro and Brandt, Multiscale Modeling and Simulation 2011.
type shade struct{ a, b, c, d float32 }

func (s shade) towards(t shade, share float32) shade {
	return shade{s.a + share*(t.a-s.a), s.b + share*(t.b-s.b), s.c + share*(t.c-s.c), s.d + share*(t.d-s.d)}
}

// contrast returns the squared distance between two shades.
func (s shade) contrast(t shade) float64 {
	a, b, c, d := float64(s.a-t.a), float64(s.b-t.b), float64(s.c-t.c), float64(s.d-t.d)
	return a*a + b*b + c*c + d*d
}

// blur returns a shade for each node of the finest level. Time O(n + m).
func (l level) blur(ctx context.Context, rng *rand.Rand) []shade {
	const rounds, share = 60, 0.85 // With a share of 1, the two sides of a tree would only swap shades.
	shades, next := make([]shade, len(l.masses)), make([]shade, len(l.masses))
	for v := range shades {
		shades[v] = shade{rng.Float32() - 0.5, rng.Float32() - 0.5, rng.Float32() - 0.5, rng.Float32() - 0.5}
	}
	for round := 0; round < rounds && ctx.Err() == nil; round++ {
		parallel.Each(len(shades), nodesInBlock, func(b parallel.Block) {
			for v := b.Lo; v < b.Hi; v++ {
				var sum shade
				for _, a := range l.arcsOf(v) {
					s := shades[a.to]
					sum = shade{sum.a + s.a, sum.b + s.b, sum.c + s.c, sum.d + s.d}
				}
				mean := shade{}.towards(sum, 1/float32(len(l.arcsOf(v))))
				next[v] = shades[v].towards(mean, share)
			}
		})
		shades, next = next, shades
	}
	return shades
}

// usualContrast returns the mean contrast along an arc. It is never 0.
func (l level) usualContrast() float64 {
	sum := 1e-30
	for v, s := range l.shades {
		for _, a := range l.arcsOf(v) {
			sum += s.contrast(l.shades[a.to])
		}
	}
	return sum / float64(len(l.arcs))
}
