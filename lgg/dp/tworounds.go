package dp

// Neighbours: Edge, in the local model: each node's messages are private by
// themselves, so nobody need be trusted with the graph.
//
// The nodes are put in random order, and each reports only on its pairs with
// earlier ones, so an edge is charged once.
//
//  1. It flips each of those bits with probability p ≥ 1/(1 + e^ε₁), which costs ε₁.
//  2. It keeps its first D earlier neighbours, and sums y − p over their pairs, for
//     the published bits y. An edge adds one neighbour or swaps one for another,
//     which moves the sum by less than D. Laplace noise of scale D/ε₂ costs ε₂.
//
// Where D is not given, a tenth of ε goes on each node's number of earlier
// neighbours, of sensitivity 1, and D is the largest report. ε₁ and ε₂ halve the rest.

import (
	"context"
	"crypto/aes"
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// TwoRounds estimates the number of triangles under local edge DP, by playing
// every node's part in the protocol. It is unbiased unless a node has more than
// MaxDegree earlier neighbours. Flips come from a secretly keyed cipher of the
// pair, so the n² bits are never stored. Time O(Σd²·log d).
//
// Reference: Imola, Murakami and Chaudhuri, USENIX Security 2021.
type TwoRounds struct {
	MaxDegree int `json:"max_degree,omitempty" help:"how many neighbours each node looks among (default: estimated with 10% of ε)"`
}

// Name returns "two-rounds".
func (TwoRounds) Name() string { return "two-rounds" }

// Reports are integers in units of 1/flipGrid, which hold p exactly. With at most
// maxKept neighbours, each fits in 63 bits.
const (
	flipGrid = 1 << 32
	maxKept  = 1 << 15
)

// Guarantee returns pure edge DP.
func (m TwoRounds) Guarantee(q Query, epsilon float64) (Guarantee, error) {
	err := errors.Join(q.Among(triangles), CheckOption("max_degree", m.MaxDegree, maxKept))
	return Guarantee{Unit: Edge, Epsilon: epsilon}, err
}

// Prepare orders the nodes.
func (m TwoRounds) Prepare(ctx context.Context, g *graph.Graph, _ Query, src *noise.Source) (Draw, error) {
	earlier := earlierNeighbors(g, src.Rand().Perm(g.NumNodes()))
	return func(epsilon float64) (Value, error) {
		budget := pureBudget(epsilon, src)
		kept, chosen, err := m.maxDegree(earlier, budget)
		if err != nil {
			return Value{}, err
		}
		count, err := playRounds(ctx, earlier, kept, budget)
		return Value{Count: count, Chosen: chosen}, err
	}, nil
}

// maxDegree returns the option MaxDegree, or else a noisy estimate of it.
func (m TwoRounds) maxDegree(earlier [][]int32, budget *Budget) (kept int, chosen map[string]int, err error) {
	if m.MaxDegree > 0 {
		return m.MaxDegree, nil, nil
	}
	counts := make([]int, len(earlier))
	for v, list := range earlier {
		counts[v] = len(list)
	}
	reports, err := budget.Take("the degrees", 10).Laplace(counts, 1)
	kept = int(min(slices.Max(append(reports, 1)), maxKept, float64(max(1, len(earlier)))))
	return kept, map[string]int{"max_degree": kept}, err
}

// playRounds spends the rest of the budget on both rounds, and returns the estimate.
func playRounds(ctx context.Context, earlier [][]int32, kept int, budget *Budget) (*big.Int, error) {
	rounds := budget.Split("a round", 2)
	first, err := rounds[0].Spend()
	if err != nil {
		return nil, err
	}
	flips := flipThreshold(approximately(first))
	published := randomizedResponse(earlier, flips, budget.src)
	scale, err := rounds[1].scale(integer(kept * flipGrid))
	if err != nil {
		return nil, err
	}
	total := new(big.Int)
	for _, list := range earlier {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		total.Add(total, big.NewInt(closedPairs(list[:min(kept, len(list))], published, flips)))
		total.Add(total, budget.src.Laplace(scale))
	}
	signal := big.NewInt(flipGrid - 2*flips)
	return total.Div(total.Add(total, new(big.Int).Rsh(signal, 1)), signal), nil
}

// earlierNeighbors renumbers each node v as place[v], and lists its neighbours with lower numbers, ascending.
func earlierNeighbors(g *graph.Graph, place []int) [][]int32 {
	earlier := make([][]int32, g.NumNodes())
	for e := range g.Edges() {
		u, v := place[e.U], place[e.V]
		earlier[max(u, v)] = append(earlier[max(u, v)], int32(min(u, v)))
	}
	for _, list := range earlier {
		slices.Sort(list)
	}
	return earlier
}

// flipThreshold returns 1/(1 + e^ε) on the grid, rounded up with room to spare.
func flipThreshold(epsilon float64) int64 { return int64(flipGrid/(1+math.Exp(epsilon))) + 2 }

// randomizedResponse returns the bit that node v publishes for its pair with an earlier node u.
func randomizedResponse(earlier [][]int32, flips int64, src *noise.Source) func(u, v int32) bool {
	key := src.Key()
	cipher, _ := aes.NewCipher(key[:]) // The size is one that it takes.
	block := make([]byte, aes.BlockSize)
	return func(u, v int32) bool {
		binary.LittleEndian.PutUint64(block, uint64(u))
		binary.LittleEndian.PutUint64(block[8:], uint64(v))
		cipher.Encrypt(block, block)
		_, joined := slices.BinarySearch(earlier[v], u)
		return joined != (int64(binary.LittleEndian.Uint32(block)) < flips)
	}
}

// closedPairs returns a node's second report before noise.
func closedPairs(neighbors []int32, published func(u, v int32) bool, flips int64) (sum int64) {
	for i, v := range neighbors {
		for _, u := range neighbors[:i] {
			sum -= flips
			if published(u, v) {
				sum += flipGrid
			}
		}
	}
	return sum
}
