package graph

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"unsafe"
)

// A snapshot is a line of JSON followed by the graph's arrays as they lie in
// memory, each padded to a multiple of 8 bytes.
type snapshotHeader struct {
	Nodes, Arcs, Features int
	Weighted, Split       bool
	Classes               []string
	IDBytes               int
	Name                  string
	Origin                Origin
	Notes                 []string
}

// WriteSnapshot writes the graph in a form that [FromSnapshot] opens without
// parsing. It is for caches and child processes of the same build on the same
// machine; to keep a graph, use package graphio.
func (g *Graph) WriteSnapshot(w io.Writer) error {
	var idEnds []int
	var idText []byte
	for _, id := range g.ids {
		idText = append(idText, id...)
		idEnds = append(idEnds, len(idText))
	}
	header, err := json.Marshal(snapshotHeader{
		Nodes: g.NumNodes(), Arcs: len(g.neighbors), Features: g.features.Cols,
		Weighted: g.Weighted(), Split: g.split != nil, Classes: g.labels.Classes, IDBytes: len(idText),
		Name: g.name, Origin: g.origin, Notes: g.notes,
	})
	if err != nil {
		return err
	}
	offsets := g.offsets
	if offsets == nil {
		offsets = []int{0}
	}
	if len(idText) == 0 {
		idEnds = nil
	}
	for _, section := range [][]byte{
		append(header, '\n'), bytesOf(offsets), bytesOf(g.neighbors), bytesOf(g.weights),
		bytesOf(g.features.Data), bytesOf(g.labels.Of), bytesOf(g.split), bytesOf(idEnds), idText,
	} {
		if _, err := w.Write(section); err != nil {
			return err
		}
		if _, err := w.Write(make([]byte, padded(len(section))-len(section))); err != nil {
			return err
		}
	}
	return nil
}

// FromSnapshot returns the graph that [Graph.WriteSnapshot] wrote. The graph
// shares data's memory, which may be a mapped file. A snapshot of the wrong
// length is an error; the arrays' contents are trusted.
func FromSnapshot(data []byte) (*Graph, error) {
	line, _, _ := bytes.Cut(data, []byte{'\n'})
	var h snapshotHeader
	if err := json.Unmarshal(line, &h); err != nil {
		return nil, fmt.Errorf("not a graph snapshot: %w", err)
	}
	r := &sections{rest: data}
	take[byte](r, len(line)+1, true)
	g := &Graph{name: h.Name, origin: h.Origin, notes: h.Notes}
	g.offsets = take[int](r, h.Nodes+1, true)
	g.neighbors = take[int32](r, h.Arcs, true)
	g.weights = take[float64](r, h.Arcs, h.Weighted)
	if h.Features > 0 {
		g.features = Matrix{h.Nodes, h.Features, take[float32](r, h.Nodes*h.Features, true)}
	}
	g.labels = Labels{take[int32](r, h.Nodes, len(h.Classes) > 0), h.Classes}
	g.split = take[Role](r, h.Nodes, h.Split)
	idEnds := take[int](r, h.Nodes, h.IDBytes > 0)
	idText := string(take[byte](r, h.IDBytes, true))
	if r.short || len(r.rest) > 0 || !slices.IsSorted(idEnds) {
		return nil, errors.New("the graph snapshot is damaged")
	}
	start := 0
	g.ids = slices.Grow(g.ids, len(idEnds))
	for _, end := range idEnds {
		g.ids, start = append(g.ids, idText[start:end]), end
	}
	return g, nil
}

// Digest returns the SHA-256, in hexadecimal, of all that a computation can
// see: edges, weights, features, labels and split, but no name, id or note.
// Time is linear in their size.
func (g *Graph) Digest() string {
	h := *g
	h.ids, h.name, h.origin, h.notes = nil, "", Origin{}, nil
	hash := sha256.New()
	_ = h.WriteSnapshot(hash) // A hash never fails to write.
	return hex.EncodeToString(hash.Sum(nil))
}

type sections struct {
	rest  []byte
	short bool
}

// take views the next section as count values, or returns nil if it is not present.
func take[T any](r *sections, count int, present bool) []T {
	size := int(unsafe.Sizeof(*new(T)))
	switch {
	case !present:
		return nil
	case count == 0:
		return []T{}
	case count < 0 || count > len(r.rest)/size || padded(count*size) > len(r.rest):
		r.short = true
		return nil
	}
	values := unsafe.Slice((*T)(unsafe.Pointer(&r.rest[0])), count)
	r.rest = r.rest[padded(count*size):]
	return values
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}

func padded(size int) int { return (size + 7) &^ 7 }
