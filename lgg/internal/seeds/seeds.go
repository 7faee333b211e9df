// Package seeds chooses the seed of a stand-in.
package seeds

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Usual is the seed of experiments and lessons, so that a rerun gives the same result.
const Usual = 1

// Choose returns the given seed, if there is one, or else [Usual] for what is made from public
// things. For anything else it returns a fresh seed, and tells that to the owner alone.
func Choose(ctx context.Context, given *uint64, public bool) uint64 {
	if given != nil {
		return *given
	}
	if public {
		return Usual
	}
	seed := random.Fresh()
	progress.Notice(ctx, fmt.Sprintf("The seed is %d. It draws the same stand-in again, so keep it as private as the data.", seed))
	return seed
}
