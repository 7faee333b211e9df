// Package cart grows regression trees on binned features, with several targets at once.
//
// Reference: Breiman, Friedman, Olshen and Stone, Classification and Regression Trees, 1984.
package cart

import "github.com/lgg-go/lggbench/lgg/internal/parallel"

// A Feature has a code for each row.
type Feature struct {
	Codes   []uint8
	Ordered bool // Whether near codes are alike.
	// Doubt is the share of a split's gain that does not count when it is compared with those on other features.
	Doubt float64
}

// A Tree is its splits, from the root, each before its children. An empty one has a single leaf.
type Tree []Split

// A Split sends a row left if its code is among Levels or, if there are none, is at most Cut.
type Split struct {
	Feature int     `json:"feature"`
	Cut     uint8   `json:"cut,omitempty"`
	Levels  []uint8 `json:"levels,omitempty"`
	// Children are the left and the right: a later split, or the bitwise complement of a leaf's number.
	Children [2]int `json:"children"`
}

// sides returns the child that each code leads to.
func (s Split) sides() (sides [256]uint8) {
	for code := range sides {
		if len(s.Levels) > 0 || code > int(s.Cut) {
			sides[code] = 1
		}
	}
	for _, code := range s.Levels {
		sides[code] = 0
	}
	return sides
}

// Leaves returns the leaf of each of n rows. Time O(n × depth).
func (t Tree) Leaves(features []Feature, n int) []int32 {
	leaves := make([]int32, n)
	if len(t) == 0 {
		return leaves
	}
	sides := make([][256]uint8, len(t))
	for i, s := range t {
		sides[i] = s.sides()
	}
	parallel.Each(n, 1<<14, func(b parallel.Block) {
		for row := b.Lo; row < b.Hi; row++ {
			at := 0
			for at >= 0 {
				at = t[at].Children[sides[at][features[t[at].Feature].Codes[row]]]
			}
			leaves[row] = int32(^at)
		}
	})
	return leaves
}

// Below returns the tree with a new root, which sends on the rows that have 0 in a feature. The rest get a last leaf.
func (t Tree) Below(feature int) Tree {
	root := Split{Feature: feature, Children: [2]int{1, ^(len(t) + 1)}}
	if len(t) == 0 {
		root.Children[0] = ^0
	}
	grown := Tree{root}
	for _, s := range t {
		for side, child := range s.Children {
			if child >= 0 {
				s.Children[side]++
			}
		}
		grown = append(grown, s)
	}
	return grown
}

// Valid reports whether a tree that was read from a file uses only so many features, and leads every row to one of
// len(t)+1 leaves.
func (t Tree) Valid(features int) bool {
	for i, s := range t {
		if s.Feature < 0 || s.Feature >= features {
			return false
		}
		for _, child := range s.Children {
			if child >= len(t) || child >= 0 && child <= i || ^child > len(t) {
				return false
			}
		}
	}
	return true
}
