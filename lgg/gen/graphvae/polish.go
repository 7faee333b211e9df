package graphvae

import "math"

// polish exchanges pairs of slots in a placed graph, until no exchange lowers its
// cross-entropy against s. A pass over the pairs takes time O(k³).
//
// Max-pooling matching favours the densest part of s for every node. So it splits
// a graph's second community over the slots that the first leaves, which this repairs.
func (s probGraph) polish(triangle []float32) {
	k := s.k
	placed := make([]float32, k*k)
	gains := make([]float32, k*k) // How much a 1 there lowers the loss.
	for i := range gains {
		p := min(max(float64(s.at(i/k, i%k)), 1e-6), 1-1e-6)
		placed[i] = triangle[cell(i/k, i%k)]
		gains[i] = float32(math.Log(p / (1 - p)))
	}
	slotWeight := float32(k-1) / 2 // In the loss, against a pair's.
	for improved := true; improved; {
		improved = false
		for a := range k {
			for b := range a {
				gain := slotWeight * (placed[a*k+a] - placed[b*k+b]) * (gains[b*k+b] - gains[a*k+a])
				for c := range k {
					if c != a && c != b {
						gain += (placed[a*k+c] - placed[b*k+c]) * (gains[b*k+c] - gains[a*k+c])
					}
				}
				if gain > 0.01 { // More than rounding, so that the passes end.
					exchange(placed, k, a, b)
					improved = true
				}
			}
		}
	}
	for i, value := range placed {
		triangle[cell(i/k, i%k)] = value
	}
}

// exchange swaps rows a and b of a k×k matrix, and then those columns.
func exchange(m []float32, k, a, b int) {
	for c := range k {
		m[a*k+c], m[b*k+c] = m[b*k+c], m[a*k+c]
	}
	for c := range k {
		m[c*k+a], m[c*k+b] = m[c*k+b], m[c*k+a]
	}
}
