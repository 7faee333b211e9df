// Package limits holds the input checks that generators share.
package limits

import (
	"errors"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// Errors for what a fit cannot do without.
var (
	ErrNoNodes   = errors.New("the graph has no nodes")
	ErrNoEpsilon = errors.New("the option epsilon has no default; say how much privacy to spend")
)

// ErrNotFitted is what the zero value of an exported model gives.
var ErrNotFitted = errors.New("the model has not been fitted")

// CheckNodes refuses a size that no sample can have.
func CheckNodes(n int) error {
	if n < 1 || n > graph.MaxNodes {
		return fmt.Errorf("a sample has from 1 to %d nodes, not %d", graph.MaxNodes, n)
	}
	return nil
}

// CheckSize refuses a sample that cannot exist or cannot fit in memory.
func CheckSize(n int, edges float64, features int) error {
	if err := CheckNodes(n); err != nil {
		return err
	}
	const bytesPerEdge, bytesPerNode = 44, 64
	what := fmt.Sprintf("a graph of %s and about %s edges", prose.Count(n, "node"), prose.Number(edges, 0))
	return sys.CheckMemory(what, bytesPerEdge*edges+float64(n)*float64(bytesPerNode+4*features))
}
