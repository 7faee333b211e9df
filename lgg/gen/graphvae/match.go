package graphvae

import (
	"cmp"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A probGraph is a probabilistic graph on k slots. It has the probability Ã_aa that slot a
// holds a node and that of each edge, Ã_ab, as the rows of a lower triangle.
type probGraph struct {
	k     int
	probs []float32
}

// cell returns where a lower triangle has the entry (a, b) or (b, a).
func cell(a, b int) int { return max(a, b)*(max(a, b)+1)/2 + min(a, b) }

// cells returns how many entries a lower triangle of k rows has.
func cells(k int) int { return cell(k, 0) }

func (s probGraph) at(a, b int) float32 { return s.probs[cell(a, b)] }

// match returns a slot for each of g's nodes, so that g looks like s.
func (s probGraph) match(g *graph.Graph, iterations int) []int {
	return hungarian(s.maxPool(g, iterations), g.NumNodes(), s.k)
}

// maxPool returns how well node i suits slot a, by max-pooling matching. From equal
// values it repeats, with scaling to length 1,
//
//	x_ia ← x_ia·S(ii,aa) + Σ_j max_b x_jb·S(ij,ab),
//
// where S(ij,ab) = A_ij·Ã_ab·Ã_aa·Ã_bb. The maximum does not depend on i, so a round
// takes time O(nk² + mk), and the k⁴ similarities are never stored.
//
// Reference: Cho, Sun, Duchenne and Ponce, "Finding Matches in a Haystack", CVPR 2014.
func (s probGraph) maxPool(g *graph.Graph, iterations int) []float32 {
	n := g.NumNodes()
	k := s.k
	links := s.links()
	own := s.nodeSimilarities(g)
	x := slices.Repeat([]float32{1}, n*k)
	best := make([]float32, n*k)
	for range iterations {
		for j := range n {
			strongest(best[j*k:][:k], x[j*k:][:k], links)
		}
		squares := 0.0
		for i := range n {
			row := x[i*k:][:k]
			for a, similarity := range own[i*k:][:k] {
				row[a] *= similarity
			}
			for _, j := range g.Neighbors(i) {
				for a, support := range best[int(j)*k:][:k] {
					row[a] += support
				}
			}
			for _, value := range row {
				squares += float64(value) * float64(value)
			}
		}
		scale := float32(1 / math.Sqrt(squares+1e-60))
		for i := range x {
			x[i] *= scale
			if x[i] < tiny {
				x[i] = 0
			}
		}
	}
	return x
}

// tiny is the size below which a value is taken as 0. Products of such would be subnormal, and slow.
const tiny = 1e-18

// A link is the similarity S(ij,ab) of any edge ij to slot a paired with slot b, which is to.
type link struct {
	to         int32
	similarity float32
}

// links returns the links of each slot, the strongest first.
func (s probGraph) links() [][]link {
	links := make([][]link, s.k)
	for a := range links {
		links[a] = make([]link, 0, s.k)
		for b := range s.k {
			if similarity := s.at(a, b) * s.at(a, a) * s.at(b, b); a != b && similarity >= tiny {
				links[a] = append(links[a], link{int32(b), similarity})
			}
		}
		slices.SortFunc(links[a], func(x, y link) int { return cmp.Compare(y.similarity, x.similarity) })
	}
	return links
}

// strongest sets best_a to the largest x_b·S(ab). It stops at links too weak to win.
func strongest(best, x []float32, links [][]link) {
	most := slices.Max(x)
	for a, row := range links {
		var top float32
		for _, l := range row {
			if l.similarity*most <= top {
				break
			}
			top = max(top, l.similarity*x[l.to])
		}
		best[a] = top
	}
}

// nodeSimilarities returns S(ii,aa) = Ã_aa/(1 + |d_i − d̃_a|), where d̃ is the expected
// degree. Degrees replace the paper's atom types, as in GraphRNN's version.
// Without them every slot would suit a node alike.
func (s probGraph) nodeSimilarities(g *graph.Graph) []float32 {
	similarities := make([]float32, g.NumNodes()*s.k)
	for a := range s.k {
		degree := -s.at(a, a)
		for b := range s.k {
			degree += s.at(a, b)
		}
		for i := range g.NumNodes() {
			gap := float32(g.Degree(i)) - degree
			similarities[i*s.k+a] = s.at(a, a) / (1 + max(gap, -gap))
		}
	}
	return similarities
}

// place writes ones into a lower triangle of zeros, for g with its nodes in the given slots.
func place(triangle []float32, g *graph.Graph, slots []int) {
	for _, a := range slots {
		triangle[cell(a, a)] = 1
	}
	for e := range g.Edges() {
		triangle[cell(slots[e.U], slots[e.V])] = 1
	}
}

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
