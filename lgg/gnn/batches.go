package gnn

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// eachBatch turns the session to the sampled neighbourhoods of each batch of nodes,
// whose rows there come first, and calls use. The sample reaches Layers hops.
func (s *session) eachBatch(ctx context.Context, whole view, nodes []int, rng *rand.Rand, use func(rows []int)) error {
	loader := sampler{whole: whole, batch: cmp.Or(s.options.Batch, defaultBatch), fanout: s.options.Fanout}
	if s.readsEdges {
		loader.hops = s.layers
	}
	for batch, v := range loader.batches(nodes, rng) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.show(v); err != nil {
			return err
		}
		use(whole.nodes[:len(batch)])
	}
	return nil
}

// miniBatch returns the epoch of a step for each batch of the training nodes, in a
// new order each time. Validation follows, always on the same sample.
func (t trainer) miniBatch(whole view, train, validation []int, src random.Source) epochFunc {
	t.record.Batch = cmp.Or(t.options.Batch, defaultBatch)
	train, rng := slices.Clone(train), src.For("batches").Rand()
	return func(ctx context.Context) (e result.Epoch, weights []float32, err error) {
		rng.Shuffle(len(train), func(i, j int) { train[i], train[j] = train[j], train[i] })
		err = t.eachBatch(ctx, whole, train, rng, func(rows []int) {
			trainTargets.set(t.session, rows)
			loss := t.adam.Step("train on a batch", func(program *neural.Net) Tensor {
				loss, _ := trainTargets.evaluate(t.net(program, true))
				return loss
			})
			e.TrainLoss += loss * float64(len(rows)) / float64(len(train))
		})
		if err != nil {
			return e, nil, err
		}
		err = t.eachBatch(ctx, whole, validation, src.For("validation batches").Rand(), func(rows []int) {
			validationTargets.set(t.session, rows)
			numbers := t.Infer("validate on a batch", func(program *neural.Net) []Tensor {
				loss, accuracy := validationTargets.evaluate(t.net(program, false))
				return []Tensor{neural.Joined([]Tensor{loss, accuracy})}
			})[0]
			share := float64(len(rows)) / float64(len(validation))
			e.ValidationLoss += share * float64(numbers[0])
			e.ValidationScore += share * float64(numbers[1])
		})
		return e, t.adam.Values(), err
	}
}
