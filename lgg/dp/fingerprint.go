package dp

// Ledgers store what this file computes, so none of it may change. It guards against mistakes, not
// forgery, and without the ledger's key it is useless to anyone who would test a guess against it.

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/fnv"
	"math"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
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
