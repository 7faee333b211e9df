package num

import "math/big"

// Binomial returns the number of ways to choose k of n things: 0 unless 0 ≤ k ≤ n.
func Binomial(n, k int) *big.Int {
	if k < 0 || k > n {
		return new(big.Int)
	}
	return new(big.Int).Binomial(int64(n), int64(k))
}
