package mosaic

import "slices"

// A mixture compares the edges between groups with those wanted. Its loss is Pearson's χ²,
// and a further term for the edges within groups, which for kinds are the homophily.
type mixture struct {
	excess, weight       [][]float64 // For r ≤ s.
	within, withinWeight float64
	loss                 float64
}

// newMixture returns the mixture of a graph that has no edge yet and will have so many, or nil if there is nothing to aim at.
func newMixture(wanted []tally, edges int, stressWithin float64) *mixture {
	if len(wanted) < 2 || !slices.ContainsFunc(wanted, func(t tally) bool { return t != nil }) {
		return nil
	}
	m := &mixture{excess: table[float64](len(wanted), len(wanted)), weight: table[float64](len(wanted), len(wanted))}
	total, within := 0.0, 0.0
	for _, t := range wanted {
		total += float64(t.total())
	}
	for r, t := range wanted {
		for _, e := range t {
			m.excess[r][e.key] = -float64(e.count) * float64(edges) / total
		}
		for s, excess := range m.excess[r] {
			m.weight[r][s] = 1 / (10 - excess)
			m.loss += m.weight[r][s] * excess * excess
		}
		within -= m.excess[r][r]
	}
	m.within, m.withinWeight = -within, stressWithin/(10+min(within, float64(edges)-within))
	m.loss += m.withinWeight * within * within
	return m
}

func (m *mixture) add(r, s int32, edges float64) {
	r, s = min(r, s), max(r, s)
	m.loss += m.weight[r][s] * edges * (2*m.excess[r][s] + edges)
	if m.excess[r][s] += edges; r == s {
		m.loss += m.withinWeight * edges * (2*m.within + edges)
		m.within += edges
	}
}

// slope returns half the rate at which χ² grows with the edges between two groups.
func (m *mixture) slope(r, s int32) float64 {
	r, s = min(r, s), max(r, s)
	return m.weight[r][s] * m.excess[r][s]
}

// gains reports whether a loss is enough below an earlier one to go on, and not yet negligible for so many edges.
func (m *mixture) gains(before, share float64, edges int) bool {
	return m.loss < (1-share)*before && m.loss > max(float64(len(m.excess)), float64(edges)/2000)
}
