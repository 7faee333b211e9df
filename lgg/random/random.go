// Package random provides the source of every random choice in lgg that is not
// meant to be private. Start with [Seed], derive a [Source] for each purpose, and
// draw from its [Source.Rand].
package random

import (
	"cmp"
	crypto "crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"os"
)

// A Source names a stream of random numbers. It is a value and is never used
// up: each purpose and each block of parallel work derives a Source of its own,
// so a result depends on the seed alone, not on the order in which work runs.
//
// Whoever knows the seed knows every draw, so a Source gives no privacy.
type Source struct {
	key [sha256.Size]byte
}

// Show gives a notebook nothing from which the draws could be told.
func (Source) Show() []any { return []any{"A seeded source of random numbers."} }

// Seed returns the Source with the given number.
func Seed(seed uint64) Source {
	return Source{}.derive('s', binary.LittleEndian.AppendUint64(nil, seed))
}

// For returns the independent Source for a named purpose.
func (s Source) For(purpose string) Source { return s.derive('f', []byte(purpose)) }

// At returns the independent Source for the i-th block of work.
func (s Source) At(i int) Source {
	return s.derive('a', binary.LittleEndian.AppendUint64(nil, uint64(i)))
}

// Rand starts the stream from its beginning. The result is not safe for concurrent use.
func (s Source) Rand() *rand.Rand {
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(s.key[:]), binary.LittleEndian.Uint64(s.key[8:])))
}

// Shuffled returns the numbers below n in uniformly random order.
func (s Source) Shuffled(n int) []int32 {
	order, rng := make([]int32, n), s.Rand()
	for i := range order {
		j := rng.IntN(i + 1)
		order[i] = order[j]
		order[j] = int32(i)
	}
	return order
}

func (s Source) derive(kind byte, label []byte) Source {
	return Source{sha256.Sum256(append(append(s.key[:], kind), label...))}
}

// SessionVariable names the environment variable that fixes what [Fresh] returns. A notebook's
// kernel sets it to a new secret, so that a var has the same value in every cell.
const SessionVariable = "LGG_SESSION"

// Fresh returns a seed that nobody can guess. It is the default for whatever is made from private
// data, since a known seed lets a reader retrace the draws. Within a notebook's session it stays the same.
func Fresh() uint64 {
	digest := sha256.Sum256([]byte(cmp.Or(os.Getenv(SessionVariable), crypto.Text())))
	return binary.LittleEndian.Uint64(digest[:]) >> 1 // So that it fits an integer of TOML or of any language.
}
