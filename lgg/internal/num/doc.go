// Package num holds the arithmetic that several packages share: counts, ranks, permutations, and the sums and
// smoothing of the series that private methods release.
package num
