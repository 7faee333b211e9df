package dp

// Ledgers store what this file computes, so none of it may change. It guards against mistakes, not
// forgery, and without the ledger's key it is useless to anyone who would test a guess against it.

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"io"
	"math"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A ledgerKey is the secret from which a ledger derives its fingerprints and its noise.
type ledgerKey []byte

// noise returns the source of the release with that nonce.
func (k ledgerKey) noise(nonce string) *noise.Source {
	mac := hmac.New(sha256.New, k)
	mac.Write([]byte("the noise of " + nonce))
	return noise.Keyed([32]byte(mac.Sum(nil)))
}

// mac returns a keyed digest of two words, in 32 hexadecimal digits.
func (k ledgerKey) mac(a, b uint64) string {
	mac := hmac.New(sha256.New, k)
	mac.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, a), b))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// fingerprint tells graphs apart by their ids, edges, labels and features, however their nodes
// are numbered. Time O(n + m + n·features).
func (k ledgerKey) fingerprint(g *graph.Graph) string {
	hashes := nodeHashes(g)
	return k.mac(sum(hashes), sumOverEdges(g, hashes))
}

// inputFingerprint is [ledgerKey.fingerprint], and takes in the node table too.
func (k ledgerKey) inputFingerprint(g *graph.Graph) string {
	hashes := nodeHashes(g)
	hash := fnv.New64a()
	for _, c := range g.Table().Columns {
		for v := range hashes {
			hash.Reset()
			hash.Write([]byte(c.Cell(v)))
			hashes[v] = splitMix(hashes[v] + hash.Sum64())
		}
	}
	return k.mac(sum(hashes), sumOverEdges(g, hashes))
}

// wholeFingerprint is [ledgerKey.inputFingerprint], and takes in each row of the relations, in any order, and what is
// declared of every column. It leaves out the files' names, so that a renamed file gives its release again.
func (k ledgerKey) wholeFingerprint(g *graph.Graph) string {
	domains := fnv.New64a()
	fmt.Fprintf(domains, "%s %q", k.inputFingerprint(g), g.Table().Label)
	writeDomains(domains, g.Table())
	nodes, rows, cells := nodeHashes(g), uint64(0), fnv.New64a()
	for _, r := range g.Relations() {
		fmt.Fprintf(domains, " %t %q %q %d %t", r.Directed, r.Weight, r.Clock.Column, r.Clock.Unit, r.Clock.Dated)
		writeDomains(domains, r.Table)
		for row, e := range r.Edges {
			cells.Reset()
			for _, c := range r.Table.Columns {
				cells.Write(append([]byte(c.Cell(row)), 0))
			}
			source := nodes[e.U]
			if r.Directed {
				source = splitMix(source)
			}
			rows += splitMix(splitMix(source+nodes[e.V]) + cells.Sum64())
		}
	}
	return k.mac(domains.Sum64(), rows)
}

func writeDomains(w io.Writer, t table.Table) {
	for _, c := range t.Columns {
		known := cmp.Or(c.Known, &table.Known{})
		fmt.Fprintf(w, " %q %s %q %v %q", c.Name, c.Kind, c.Layout, known.Range, known.Levels)
	}
}

func nodeHashes(g *graph.Graph) []uint64 {
	hashes := make([]uint64, g.NumNodes())
	hash := fnv.New64a()
	for v := range hashes {
		hash.Reset()
		hash.Write([]byte(g.ID(v)))
		if g.Label(v) != graph.Unlabeled {
			hash.Write([]byte("\x00" + g.Labels().Classes[g.Label(v)]))
		}
		hashes[v] = splitMix(hash.Sum64())
		for _, feature := range g.Features().Row(v) {
			hashes[v] = splitMix(hashes[v] + 1 + uint64(math.Float32bits(feature)))
		}
	}
	return hashes
}

func sum(hashes []uint64) (total uint64) {
	for _, hash := range hashes {
		total += hash
	}
	return total
}

func sumOverEdges(g *graph.Graph, hashes []uint64) (total uint64) {
	for e := range g.Edges() {
		total += splitMix(hashes[e.U] + hashes[e.V])
	}
	return total
}

// splitMix is the last step of SplitMix64.
func splitMix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
