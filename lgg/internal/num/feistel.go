package num

import (
	"math/bits"
	"math/rand/v2"
)

// A Permutation is a pseudorandom order of the numbers below n that takes no
// memory: a Feistel network on their bits, applied again while the result is n
// or more. It is no cipher.
type Permutation struct {
	n, lowMask, highMask uint64
	lowBits              uint
	keys                 [4]uint64
}

// NewPermutation returns an order of the numbers below n, which must be positive.
func NewPermutation(n int, rng *rand.Rand) *Permutation {
	width := uint(bits.Len(uint(n - 1)))
	p := &Permutation{n: uint64(n), lowBits: width / 2, lowMask: 1<<(width/2) - 1, highMask: 1<<(width-width/2) - 1}
	for i := range p.keys {
		p.keys[i] = rng.Uint64()
	}
	return p
}

// At returns the i-th number.
func (p *Permutation) At(i int) int {
	for low, high := uint64(i)&p.lowMask, uint64(i)>>p.lowBits; ; {
		low ^= mix(high, p.keys[0]) & p.lowMask
		high ^= mix(low, p.keys[1]) & p.highMask
		low ^= mix(high, p.keys[2]) & p.lowMask
		high ^= mix(low, p.keys[3]) & p.highMask
		if x := high<<p.lowBits | low; x < p.n {
			return int(x)
		}
	}
}

// Index undoes [Permutation.At].
func (p *Permutation) Index(x int) int {
	for low, high := uint64(x)&p.lowMask, uint64(x)>>p.lowBits; ; {
		high ^= mix(low, p.keys[3]) & p.highMask
		low ^= mix(high, p.keys[2]) & p.lowMask
		high ^= mix(low, p.keys[1]) & p.highMask
		low ^= mix(high, p.keys[0]) & p.lowMask
		if i := high<<p.lowBits | low; i < p.n {
			return int(i)
		}
	}
}

func mix(x, key uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	x = (x + key) * golden
	return (x ^ x>>32) * golden >> 32
}
