package ile

import (
	"errors"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// The names of the arrays that describe a batch.
const (
	inSpectrum   = "spectrum"     // Coarse nodes × eigenvectors × 2.
	inLinks      = "coarse edges" // Candidates × 2 ends.
	inParents    = "parents"      // Entries × 2: the coarse node of each end.
	inConditions = "facts"        // Decisions × conditioning.
	inWalks      = "walks"        // For the first step, the second, and both reversed: slots × tiles.
	inOwners     = "owners"       // The entry of each tile.
	inScales     = "scales"       // One over the root of each entry's number of walks, and 0 for padding.
)

// findSpectra gives the parts their spectral features, on every core.
func (b *batch) findSpectra() {
	problems := make([]error, len(b.parts))
	parallel.Each(len(b.parts), 1, func(block parallel.Block) {
		if x := b.parts[block.Index]; x.spectrum == nil {
			x.spectrum, problems[block.Index] = spectralFeatures(x.coarse, eigenvectors)
		}
	})
	abortOn(errors.Join(problems...))
}

// feed puts the batch on the device.
func (b *batch) feed(s *neural.Session, d design) {
	b.findSpectra()
	spectrum, links := make([]float32, b.Nodes*2*eigenvectors), make([]int32, 0, 2*b.Candidates)
	parents, conditions := make([]int32, 2*b.entries()), make([]float32, b.decisions()*d.conditions())
	for part, x := range b.parts {
		first := int32(b.starts[part].Nodes)
		copy(spectrum[int(first)*2*eigenvectors:], x.spectrum)
		for e := range x.coarse.Edges() {
			links = append(links, first+e.U, first+e.V)
		}
		plan := x.conditioning(d.embedding)
		for i := range x.decisions() {
			p, q := x.parents(i)
			copy(parents[2*b.place(part, i):], []int32{first + p, first + q})
			if i >= x.nodes() {
				copy(parents[2*b.place(part, i+len(x.candidates)):], []int32{first + q, first + p})
			}
			copy(conditions[b.place(part, i)*d.conditions():], plan)
		}
	}
	links = append(links, slices.Repeat([]int32{int32(b.Nodes - 1)}, cap(links)-len(links))...) // Padding.
	s.SetFloats(inSpectrum, spectrum, b.Nodes, eigenvectors, 2)
	s.SetInts(inLinks, links, b.Candidates, 2)
	s.SetInts(inParents, parents, b.entries(), 2)
	s.SetFloats(inConditions, conditions, b.decisions(), d.conditions())
	b.feedWalks(s)
}

// feedWalks lays out the tiles. Spare slots walk on the last node, which is padding.
func (b *batch) feedWalks(s *neural.Session) {
	spare := int32(b.Nodes - 1)
	tile := 0
	steps := slices.Repeat([]int32{spare}, 4*slots*b.Tiles)
	owners := slices.Repeat([]int32{spare}, b.Tiles)
	scales := make([]float32, b.entries())
	for part, x := range b.parts {
		for entry, terms := range x.walks {
			owner := b.place(part, entry)
			scales[owner] = float32(1 / math.Sqrt(float64(len(terms))))
			for filling := range slices.Chunk(terms, slots) {
				for slot, w := range filling {
					for k, step := range []int32{w.first, w.second} {
						step = int32(b.place(part, int(step)))
						steps[(k*slots+slot)*b.Tiles+tile] = step
						steps[((2+k)*slots+slot)*b.Tiles+tile] = reversed(step, int32(b.Nodes), int32(b.Candidates))
					}
				}
				owners[tile] = int32(owner)
				tile++
			}
		}
	}
	s.SetInts(inWalks, steps, 4, slots, b.Tiles)
	s.SetInts(inOwners, owners, b.Tiles, 1)
	s.SetFloats(inScales, scales, b.entries(), 1)
}

// set gives a name to a value for each decision.
func (b *batch) set(s *neural.Session, name string, values []float32) {
	s.SetFloats(name, values, b.decisions(), 1)
}
