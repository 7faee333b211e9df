package mosaic

import "gonum.org/v1/gonum/floats"

// A mixingLoss compares a mixing matrix, the counts of edges between groups, with a wanted one. It is
// Pearson's χ², plus a term for the homophily among the first groups, the classes.
type mixingLoss struct {
	excess, weight       [][]float64 // For r ≤ s.
	classes              int
	homophily            float64 // The wanted one.
	within, withinWeight float64 // The edges within classes, beyond that share of those among classes.
	loss                 float64
}

// newMixingLoss starts from an empty graph that will have so many edges. It returns nil if there is nothing to match.
func newMixingLoss(wanted []histogram, edges, classes int) *mixingLoss {
	const homophilyWeight = 10
	groups, total := len(wanted), 0.0
	for _, h := range wanted {
		total += float64(h.Total())
	}
	if groups < 2 || total == 0 {
		return nil
	}
	m := &mixingLoss{excess: grid[float64](groups, groups), weight: grid[float64](groups, groups)}
	var same, among float64
	for r, h := range wanted {
		for _, e := range h {
			m.excess[r][e.Key] = -float64(e.Count) * float64(edges) / total
		}
		for s, excess := range m.excess[r] {
			m.weight[r][s] = 1 / (10 - excess)
			m.loss += m.weight[r][s] * excess * excess
		}
		if r < classes {
			same -= m.excess[r][r]
			among -= floats.Sum(m.excess[r][:classes])
		}
	}
	m.classes, m.homophily = classes, same/max(among, 1e-9)
	m.withinWeight = homophilyWeight / (10 + min(same, among-same))
	return m
}

func (m *mixingLoss) add(r, s int32, edges float64) {
	r, s = min(r, s), max(r, s)
	m.loss += m.weight[r][s] * edges * (2*m.excess[r][s] + edges)
	m.excess[r][s] += edges
	if int(s) < m.classes {
		edges *= float64(oneIf(r == s)) - m.homophily
		m.loss += m.withinWeight * edges * (2*m.within + edges)
		m.within += edges
	}
}

// slope returns half the rate at which χ² grows with the edges between two groups.
func (m *mixingLoss) slope(r, s int32) float64 {
	r, s = min(r, s), max(r, s)
	return m.weight[r][s] * m.excess[r][s]
}

// gains reports whether the loss has fallen by that share, and is not yet negligible for so many edges.
func (m *mixingLoss) gains(before, share float64, edges int) bool {
	return m.loss < (1-share)*before && m.loss > max(float64(len(m.excess)), float64(edges)/2000)
}
