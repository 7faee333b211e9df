package graph

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
)

// Digest returns the SHA-256, in hexadecimal, of all that a computation can see: edges, weights,
// features, labels, split and node table, but not the graph's name, ids, origin, notes or files.
// Specs and results name their graphs by it, so it is the same in every version of lgg.
// Time is linear in the graph's size.
func (g *Graph) Digest() string {
	t := g.table
	words := []string{strconv.Itoa(g.features.Cols), strconv.FormatBool(g.derived), t.ID, t.Label, t.Split}
	for _, c := range t.Columns {
		words = append(words, c.Name, string(c.Kind), c.Layout)
	}
	arrays := []array{ // Apart from a snapshot's list, which a new version may change.
		texts(&words), plain(&g.offsets), plain(&g.neighbors), plain(&g.weights), plain(&g.features.Data),
		plain(&g.labels.Of), texts(&g.labels.Classes), plain(&g.split),
	}
	for _, c := range t.Columns {
		arrays = append(arrays, columnArrays(&c)...)
	}
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	for _, a := range arrays {
		a.write(out)
	}
	_ = out.Flush() // A hash never fails to write.
	return hex.EncodeToString(hash.Sum(nil))
}
