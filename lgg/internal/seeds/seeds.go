// Package seeds chooses the seed of a stand-in for which none is given.
package seeds

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Usual is the seed of experiments and lessons, so that a rerun gives the same result.
const Usual = 1

// Default returns [Usual] for what is made from public things. For anything else
// it returns a fresh seed, and tells that to the owner alone.
func Default(ctx context.Context, public bool) uint64 {
	if public {
		return Usual
	}
	seed := random.Fresh()
	progress.Notice(ctx, fmt.Sprintf("The seed is %d. It draws the same stand-in again, so keep it as private as the data.", seed))
	return seed
}
