package graph

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/table"
)

// digestVersion selects the arrays that [Graph.Digest] hashes. It comes before every snapshot's, so it never gains one.
const digestVersion = 0

// Digest returns the SHA-256, in hexadecimal, of all that a computation can see: edges, weights,
// features, labels, split, node table, node sets and relations, but not
// the graph's name, ids, origin, notes or files.
// Specs and results name their graphs by it, so it is the same in every version of lgg.
// Time is linear in the graph's size.
func (g *Graph) Digest() string {
	words := []string{strconv.Itoa(g.features.Cols), strconv.FormatBool(g.derived)}
	words = slices.Concat(words, digestWordsOf(g.table), g.digestWords())
	hash := sha256.New()
	_ = g.writeArrays(hash, texts(&words), digestVersion) // A hash never fails to write.
	return hex.EncodeToString(hash.Sum(nil))
}

func digestWordsOf(t table.Table) []string {
	words := []string{t.ID, t.Label, t.Split}
	for _, c := range t.Columns {
		words = append(words, c.Name, string(c.Kind), c.Layout)
		if k := c.Known; k != nil {
			words = append(words, fmt.Sprintf("known %v %q %v", k.Range, k.Levels, k.Public))
		}
	}
	return words
}
