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

// sign returns a keyed digest of two words, in 32 hexadecimal digits.
func (k ledgerKey) sign(a, b uint64) string {
	mac := hmac.New(sha256.New, k)
	mac.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, a), b))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// fingerprint tells graphs apart by their ids, edges, labels and features, however their nodes
// are numbered. Time O(n + m + n·features).
func (k ledgerKey) fingerprint(g *graph.Graph) string {
	hashes := nodeHashes(g)
	return k.sign(sum(hashes), sumOverEdges(g, hashes))
}

// inputFingerprint is [ledgerKey.fingerprint], and takes in the node table too.
func (k ledgerKey) inputFingerprint(g *graph.Graph) string {
	hashes, hash := nodeHashes(g), fnv.New64a()
	for _, c := range g.Table().Columns {
		for v := range hashes {
			hash.Reset()
			hash.Write([]byte(c.Cell(v)))
			hashes[v] = scramble(hashes[v] + hash.Sum64())
		}
	}
	return k.sign(sum(hashes), sumOverEdges(g, hashes))
}

func nodeHashes(g *graph.Graph) []uint64 {
	hashes, hash := make([]uint64, g.NumNodes()), fnv.New64a()
	for v := range hashes {
		hash.Reset()
		hash.Write([]byte(g.ID(v)))
		if g.Label(v) != graph.Unlabeled {
			hash.Write([]byte("\x00" + g.Labels().Classes[g.Label(v)]))
		}
		hashes[v] = scramble(hash.Sum64())
		for _, feature := range g.Features().Row(v) {
			hashes[v] = scramble(hashes[v] + 1 + uint64(math.Float32bits(feature)))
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
		total += scramble(hashes[e.U] + hashes[e.V])
	}
	return total
}

// scramble is the last step of SplitMix64.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// An identity is how a ledger knows one version of its graph.
type identity struct {
	Edges string `json:"edges"`           // By their ends' ids.
	Nodes string `json:"nodes,omitempty"` // Their ids, if they have ever been declared.

	// These two know the graph in disguise. A graph of few edges has neither, since others match it by chance.
	Shape  string   `json:"shape,omitempty"`  // The same under any ids.
	Sketch []string `json:"sketch,omitempty"` // Two graphs agree in about the share of their edges that both have.

	Accepted string `json:"accepted,omitempty"` // The fingerprint of the graph that the owner called a new version.
}

const (
	fewestEdgesInDisguise = 50
	sketchSize            = 128
)

// hashed holds what an identity signs, so that one pass over a graph serves for any number of ledgers.
type hashed struct {
	edges, nodes, shape uint64
	declared            bool
	least               []uint64 // Of the hashes of the edges in each part of their range, or 0 if there are none.
}

// hashGraph takes time O(n + m).
//
// References: Shervashidze et al., JMLR 12, 2011, for the shape; Li, Owen and Zhang, NIPS 2012, for the sketch.
func hashGraph(g *graph.Graph) hashed {
	ids := nodeHashes(g.Skeleton())
	h := hashed{edges: sumOverEdges(g, ids), nodes: sum(ids), declared: g.NodeSource() == graph.Declared}
	if g.NumEdges() < fewestEdgesInDisguise {
		return h
	}
	h.least = make([]uint64, sketchSize)
	neighborhoods := make([]uint64, g.NumNodes())
	for e := range g.Edges() {
		neighborhoods[e.U] += scramble(uint64(g.Degree(int(e.V))))
		neighborhoods[e.V] += scramble(uint64(g.Degree(int(e.U))))
		hash := scramble(ids[e.U] + ids[e.V])
		if least := &h.least[hash%sketchSize]; *least == 0 || hash < *least {
			*least = hash
		}
	}
	for v, hash := range neighborhoods {
		neighborhoods[v] = scramble(hash)
	}
	h.shape = sumOverEdges(g, neighborhoods)
	return h
}

func (k ledgerKey) identify(h hashed) identity {
	id := identity{Edges: k.sign('e', h.edges)}
	if h.declared {
		id.Nodes = k.sign('n', h.nodes)
	}
	if h.least != nil {
		id.Shape = k.sign('s', h.shape)
	}
	for _, least := range h.least {
		mark := ""
		if least != 0 {
			mark = k.sign('m', least)[:6]
		}
		id.Sketch = append(id.Sketch, mark)
	}
	return id
}

// is reports whether two graphs have the same edges and, if both declare them, the same nodes.
func (id identity) is(other identity) bool {
	return id.Edges == other.Edges && (id.Nodes == other.Nodes || id.Nodes == "" || other.Nodes == "")
}

// resembles reports whether two graphs have the same edges, the same under other ids, or about half in common.
func (id identity) resembles(other identity) bool {
	if id.Edges == other.Edges || id.Shape != "" && id.Shape == other.Shape {
		return true
	}
	inBoth, inEither := 0, 0
	for i := range min(len(id.Sketch), len(other.Sketch)) {
		if id.Sketch[i] == "" && other.Sketch[i] == "" {
			continue
		}
		inEither++
		if id.Sketch[i] == other.Sketch[i] {
			inBoth++
		}
	}
	return inEither > 0 && 2*inBoth >= inEither
}
