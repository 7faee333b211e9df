package mosaic

// A mixingLoss compares a mixing matrix, the counts of edges between groups, with a wanted one. It is
// Pearson's χ², plus a term for the edges within groups, which for kinds are the homophily.
type mixingLoss struct {
	excess, weight       [][]float64 // For r ≤ s.
	within, withinWeight float64
	loss                 float64
}

// newMixingLoss starts from an empty graph that will have so many edges. It returns nil if there is nothing to match.
func newMixingLoss(wanted []histogram, edges int, homophilyWeight float64) *mixingLoss {
	groups, total := len(wanted), 0.0
	for _, h := range wanted {
		total += float64(h.Total())
	}
	if groups < 2 || total == 0 {
		return nil
	}
	m := &mixingLoss{excess: grid[float64](groups, groups), weight: grid[float64](groups, groups)}
	for r, h := range wanted {
		for _, e := range h {
			m.excess[r][e.Key] = -float64(e.Count) * float64(edges) / total
		}
		for s, excess := range m.excess[r] {
			m.weight[r][s] = 1 / (10 - excess)
			m.loss += m.weight[r][s] * excess * excess
		}
		m.within += m.excess[r][r]
	}
	m.withinWeight = homophilyWeight / (10 + min(-m.within, float64(edges)+m.within))
	m.loss += m.withinWeight * m.within * m.within
	return m
}

func (m *mixingLoss) add(r, s int32, edges float64) {
	r, s = min(r, s), max(r, s)
	m.loss += m.weight[r][s] * edges * (2*m.excess[r][s] + edges)
	m.excess[r][s] += edges
	if r == s {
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
