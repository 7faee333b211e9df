package dp

// A ledger is for one graph, and a graph has one ledger. The first release binds the two. Another
// graph is refused from then on, until the owner says that it is a new version of the same data.

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// The refusals that keep a graph and its ledger together. Nothing is spent.
var (
	ErrOtherGraph  = errors.New("a ledger is for one graph")
	ErrOtherLedger = errors.New("a graph has one ledger")
)

func (l *Ledger) errOtherGraph() error {
	return fmt.Errorf("%w. If this is a new version of the same data, say so with `lgg ledger %s --new-version GRAPH` "+
		"and any --node-table (Ledger.AcceptVersion in Go); what was spent stays spent. "+
		"For other data, make another ledger", ErrOtherGraph, shellWord(l.name))
}

// withGraph calls save with the number of the version of the ledger's data that the graph is, from 1. It
// first binds the book to that graph if it has none yet. A practice ledger takes any graph, as version 0.
func (l *Ledger) withGraph(ctx context.Context, b *book, asked application, save func(version int) error) error {
	if l.practice {
		return save(0)
	}
	if version := b.versionOf(asked.identity); version > 0 {
		known := &b.Graphs[version-1]
		known.Nodes = cmp.Or(known.Nodes, asked.identity.Nodes)
		return save(version)
	}
	if len(b.Graphs) > 0 || b.hasFirstFormat() && !b.releasedInFirstFormat(asked.key, asked.graph) {
		return fmt.Errorf("%s is for a graph with other edges or nodes: %w", l.title(), l.errOtherGraph())
	}
	return l.claim(ctx, b, asked.key, asked.graph, asked.identity, func() error { return save(1) })
}

// versionOf returns the number of the last of the book's graphs that has an identity, from 1, or else 0.
func (b *book) versionOf(id identity) int {
	for i, known := range slices.Backward(b.Graphs) {
		if known.is(id) {
			return i + 1
		}
	}
	return 0
}

// AcceptVersion tells the ledger that g is a new version of its data, with a name such as "January".
// Releases from g are then charged to the same budget, and an unnamed request gets a new answer, whether
// or not g has changed. To accept the same graph under the same name again does nothing.
//
// It also gives a ledger that has lost its key a new one. That ledger no longer knows its old releases
// when they are asked for again, and what they cost stays spent.
func (l *Ledger) AcceptVersion(ctx context.Context, name string, g *graph.Graph) error {
	if l.practice {
		return fmt.Errorf("%s takes any public graph, and has no versions", l.title())
	}
	return l.locked(ctx, func(b *book) error {
		key, err := l.key(b)
		if errors.Is(err, errLostKey) {
			key, err = newKey(), nil
		}
		if err != nil {
			return err
		}
		id := key.identify(g)
		id.Accepted = key.inputFingerprint(g) + hex.EncodeToString([]byte(name))
		if slices.ContainsFunc(b.Graphs, func(known identity) bool { return known.Accepted == id.Accepted }) {
			return nil
		}
		return l.claim(ctx, b, key, g, id, func() error {
			if err := l.write(b); err != nil {
				return err
			}
			return l.writeKey(key)
		})
	})
}

// claim adds g to the book and calls save, unless g belongs to another ledger. No other can claim a graph meanwhile.
func (l *Ledger) claim(
	ctx context.Context, b *book, key ledgerKey, g *graph.Graph, id identity, save func() error,
) error {
	t := traitsOf(g)
	id.Likeness = key.likenessOf(t)
	b.Graphs = append(b.Graphs, id)
	if g.Public() {
		return save()
	}
	return whileLocked(ctx, filepath.Dir(l.folder), "the ledgers", func() error {
		// Version 1 let several ledgers release from one graph. The first of them to be used again gets it.
		owner, err := findOwner(g, t, l.name, !b.releasedInFirstFormat(key, g))
		if err != nil {
			return err
		}
		if owner != nil {
			return fmt.Errorf("this graph, or another version or a part of it, belongs to %s, and %w: give --ledger %s",
				owner.title(), ErrOtherLedger, shellWord(owner.name))
		}
		return save()
	})
}

// LedgerOf returns the real ledger that g, or another version or a part of it, belongs to, or nil if it has none.
// Time O(m log m), and O(n + m) for each ledger.
func LedgerOf(g *graph.Graph) (*Ledger, error) { return findOwner(g, traitsOf(g), "", true) }

// findOwner looks in each real ledger but one, and perhaps in what those released in the first format.
// One that cannot be read may be the owner, so that is an error unless another is.
func findOwner(g *graph.Graph, t *traits, except string, firstFormat bool) (*Ledger, error) {
	names, err := Ledgers(false)
	if err != nil {
		return nil, err
	}
	var earlier *Ledger
	var doubt error
	for _, name := range names {
		if name == except {
			continue
		}
		l, b, key, err := readWithKey(name)
		switch {
		case err != nil:
			doubt = fmt.Errorf("this graph may belong to a ledger that cannot be read: %w", err)
		case key == nil:
		case b.knows(key, g, t):
			return l, nil
		case firstFormat && earlier == nil && b.releasedInFirstFormat(key, g):
			earlier = l
		}
	}
	if earlier != nil {
		return earlier, nil
	}
	return nil, doubt
}

// knows reports whether g has the edges of one of the book's graphs, or resembles one.
func (b *book) knows(key ledgerKey, g *graph.Graph, t *traits) bool {
	edges := key.identify(g).Edges
	return slices.ContainsFunc(b.Graphs, func(known identity) bool {
		return known.Edges == edges || key.resembles(known.Likeness, t)
	})
}

// readWithKey reads a real ledger, and its key if it has used one.
func readWithKey(name string) (l *Ledger, b *book, key ledgerKey, err error) {
	if l, err = ledgerNamed(name, false); err != nil {
		return nil, nil, nil, err
	}
	if b, err = l.read(); err != nil || !b.usesKey() {
		return l, b, nil, err
	}
	key, err = l.key(b)
	return l, b, key, err
}

func (b *book) hasFirstFormat() bool {
	return slices.ContainsFunc(b.Releases, func(r record) bool { return r.FirstFormat })
}

// releasedInFirstFormat reports whether a release of version 1 was from g. Those know a graph by its
// nodes too, so g is also tried without the isolated ones, as it would be without its node table.
func (b *book) releasedInFirstFormat(key ledgerKey, g *graph.Graph) bool {
	if !b.hasFirstFormat() {
		return false
	}
	ids := nodeHashes(g.Skeleton())
	edges := sumOverEdges(g, ids)
	var linked uint64
	for v, hash := range ids {
		if g.Degree(v) > 0 {
			linked += hash
		}
	}
	prints := []string{key.fingerprint(g), key.sign(sum(ids), edges), key.sign(linked, edges)}
	return slices.ContainsFunc(b.Releases, func(r record) bool {
		return r.FirstFormat && slices.Contains(prints, r.Graph)
	})
}

// ReleasesOf returns the ledger's releases that were made from g, or from a version with its edges and nodes.
// A release of the first format, which may hold more than its guarantee covers, is not among them.
func (l *Ledger) ReleasesOf(g *graph.Graph) ([]Entry, error) {
	b, err := l.read()
	if err != nil || !b.usesKey() {
		return nil, err
	}
	key, err := l.key(b)
	if err != nil {
		return nil, err
	}
	id := key.identify(g)
	skeleton := key.fingerprint(g.Skeleton())
	var entries []Entry
	for _, r := range b.Releases {
		if r.Skeleton == skeleton || r.DataVersion > 0 && b.Graphs[r.DataVersion-1].is(id) {
			entries = append(entries, r.Entry)
		}
	}
	return entries, nil
}
