package gnn

import (
	"cmp"
	"context"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/table"
)

// defaultBatch is the number of nodes whose neighbourhoods make one sample.
const defaultBatch = 1024

// A sampler does neighbour sampling: it draws so many neighbours of each node of
// a batch, then of each of those, and so on for so many hops. A node is expanded once.
//
// A sampled edge's weight is divided by its chance of being drawn, and operators
// use the whole graph's degrees, so an expanded node's aggregate is unbiased.
//
// Reference: Hamilton, Ying and Leskovec, NeurIPS 2017, appendix A.
type sampler struct {
	whole               view
	batch, fanout, hops int
}

// batches cuts nodes into batches of nearly equal size, so that all have one
// shape. It yields each with a view in which they are the first rows.
func (s sampler) batches(nodes []int, rng *rand.Rand) iter.Seq2[[]int, view] {
	return func(yield func([]int, view) bool) {
		count := (len(nodes) + s.batch - 1) / s.batch
		for i := range count {
			batch := nodes[i*len(nodes)/count : (i+1)*len(nodes)/count]
			if !yield(batch, s.around(batch, rng)) {
				return
			}
		}
	}
}

// around samples the neighbourhoods of distinct nodes. Time O(n + fanout² × rows).
func (s sampler) around(batch []int, rng *rand.Rand) view {
	if s.whole.network != nil {
		return s.whole.narrowed(slices.Clone(batch), s.hops, s.fanout, rng)
	}
	g := s.whole.g
	v := view{g: g, degrees: s.whole.degrees, nodes: slices.Clone(batch), sampled: neural.NewSparse(len(batch), 0)}
	v.partial = true
	rowOf := slices.Repeat([]int32{-1}, g.NumNodes())
	for row, u := range batch {
		rowOf[u] = int32(row)
	}
	var chosen []int
	for range s.hops {
		for _, u := range v.nodes[v.sampled.Rows():] {
			chosen = choose(chosen[:0], s.fanout, g.Degree(u), rng)
			for _, i := range chosen {
				neighbor := g.Neighbors(u)[i]
				if rowOf[neighbor] < 0 {
					rowOf[neighbor] = int32(len(v.nodes))
					v.nodes = append(v.nodes, int(neighbor))
				}
				v.sampled.Add(rowOf[neighbor], float32(weightOf(g, u, i)*float64(g.Degree(u))/float64(len(chosen))))
			}
			v.sampled.EndRow()
		}
	}
	for v.sampled.Rows() < len(v.nodes) {
		v.sampled.EndRow()
	}
	return v
}

// choose fills an empty list with k distinct numbers below n, or all if they are fewer, by Floyd's method.
func choose(chosen []int, k, n int, rng *rand.Rand) []int {
	for last := max(0, n-k); last < n; last++ {
		i := last
		if n > k {
			if drawn := rng.IntN(last + 1); !slices.Contains(chosen, drawn) {
				i = drawn
			}
		}
		chosen = append(chosen, i)
	}
	return chosen
}

// eachBatch turns the session to the sampled neighbourhoods of each batch of nodes,
// whose rows there come first, and calls use. The sample reaches Layers hops.
func (s *session) eachBatch(ctx context.Context, whole view, nodes []int, rng *rand.Rand, use func(rows []int)) error {
	loader := sampler{whole: whole, batch: cmp.Or(s.options.Batch, defaultBatch), fanout: s.options.Fanout}
	if s.readsEdges || s.schema != nil {
		loader.hops = s.layers
	}
	for batch, v := range loader.batches(nodes, rng) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.show(v); err != nil {
			return err
		}
		use(table.AllRows(len(batch)))
	}
	return nil
}

// miniBatch returns the epoch of a step for each batch of the training nodes, in a
// new order each time. Validation follows, always on the same sample.
func (t trainer) miniBatch(whole view, train, validation []int, src random.Source) epochFunc {
	t.record.Batch = cmp.Or(t.options.Batch, defaultBatch)
	train, rng := slices.Clone(train), src.For("batches").Rand()
	*t.state = []any{&train, rng}
	trainWeights := classWeights(whole.g, train, t.options.Balanced)
	validationWeights := classWeights(whole.g, validation, t.options.Balanced)
	trainTotal := totalWeight(whole.g, train, trainWeights)
	validationTotal := totalWeight(whole.g, validation, validationWeights)
	return func(ctx context.Context) (e result.Epoch, weights []float32, err error) {
		rng.Shuffle(len(train), func(i, j int) { train[i], train[j] = train[j], train[i] })
		err = t.eachBatch(ctx, whole, train, rng, func(rows []int) {
			weight := trainTargets.set(t.session, rows, trainWeights)
			loss := t.adam.Step("train on a batch", func(program *neural.Net) Tensor {
				loss, _ := trainTargets.evaluate(t.net(program, true))
				return loss
			})
			e.TrainLoss += loss * weight / trainTotal
		})
		if err != nil {
			return e, nil, err
		}
		err = t.eachBatch(ctx, whole, validation, src.For("validation batches").Rand(), func(rows []int) {
			share := validationTargets.set(t.session, rows, validationWeights) / validationTotal
			numbers := t.Infer("validate on a batch", func(program *neural.Net) []Tensor {
				loss, accuracy := validationTargets.evaluate(t.net(program, false))
				return []Tensor{neural.Joined([]Tensor{loss, accuracy})}
			})[0]
			e.ValidationLoss += share * float64(numbers[0])
			e.ValidationScore += share * float64(numbers[1])
		})
		return e, t.adam.Values(), err
	}
}
