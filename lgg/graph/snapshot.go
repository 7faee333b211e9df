package graph

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"unsafe"

	"github.com/lgg-go/lggbench/lgg/internal/versioned"
)

// Version 2 added the verbatim labels, and the header's Public and EverDerived. Version 3 added the columns'
// notations and first reading, version 4 node sets and relations, and version 5 the [Reading]. A graph is written in
// the earliest version from 2 that holds it, which an earlier lgg may be able to open.
const snapshotVersion = 5

// A snapshot is this header, as an array of JSON text, followed by the graph's arrays
// as they lie in memory. Every version must start with a header that has a Version.
type snapshotHeader struct {
	Version int
	nodeHeader
	typesHeader
	provenance
	Paths []string // Those of the provenance's Files, whose own JSON leaves them out.
}

var errDamaged = errors.New("the graph snapshot is damaged")

// WriteSnapshot writes all of the graph, with its [Graph.Public] mark, in a form that
// [FromSnapshot] opens without parsing. It is for caches and child processes, on
// processors of one kind. To keep or share a graph, use package graphio.
func (g *Graph) WriteSnapshot(w io.Writer) error {
	version := 2
	switch {
	case !g.reading.isZero():
		version = 5
	case g.Typed():
		version = 4
	case !g.table.Plain() || len(g.first.Columns) > 0:
		version = 3
	}
	header, err := json.Marshal(snapshotHeader{
		version, g.nodeData.header(), g.types.header(), g.provenance, g.Files().Paths,
	})
	if err != nil {
		return err
	}
	return g.writeArrays(w, plain(&header), version)
}

func (g *Graph) arrays(version int) []array {
	return slices.Concat(g.skeleton.arrays(), g.nodeData.arrays(version), g.types.arrays())
}

func (g *Graph) writeArrays(w io.Writer, header array, version int) error {
	out := bufio.NewWriter(w) // It keeps the first error.
	header.write(out)
	for _, a := range g.arrays(version) {
		a.write(out)
	}
	return out.Flush()
}

// FromSnapshot returns the graph that [Graph.WriteSnapshot] wrote. The graph
// shares data's memory, which may be a mapped file. A snapshot of the wrong
// length or of a later version is an error; its contents are trusted.
func FromSnapshot(data []byte) (*Graph, error) {
	var header []byte
	if !plain(&header).read(&data) {
		return nil, errDamaged
	}
	if err := versioned.CheckJSON("the graph snapshot", header, snapshotVersion); err != nil {
		return nil, err
	}
	var h snapshotHeader
	if json.Unmarshal(header, &h) != nil {
		return nil, errDamaged
	}
	h.Files.Paths = h.Paths
	g := &Graph{nodeData: h.withoutArrays(), types: types{h.Sets, h.Relations}, provenance: h.provenance}
	for _, a := range g.arrays(h.Version) {
		if !a.read(&data) {
			return nil, errDamaged
		}
	}
	if len(data) > 0 || !g.lengthsAgree() {
		return nil, errDamaged
	}
	if h.Features > 0 {
		g.features.Rows = g.NumNodes()
	}
	return g, nil
}

// lengthsAgree reports whether each array is as long as the graph's size asks. It reads none through.
func (g *Graph) lengthsAgree() bool {
	n, arcs := g.NumNodes(), len(g.neighbors)
	if len(g.offsets) > 0 && (g.offsets[0] != 0 || g.offsets[n] != arcs) || len(g.offsets) == 0 && arcs > 0 {
		return false
	}
	for _, length := range []int{len(g.ids), len(g.labels.Of), len(g.verbatim.Of), len(g.split)} {
		if length != 0 && length != n {
			return false
		}
	}
	x := g.features
	whole := x.Cols >= 0 && x.Cols <= math.MaxInt32 && len(x.Data) == n*x.Cols
	return whole && (g.weights == nil || len(g.weights) == arcs)
}

// An array is a slice that can be written to a snapshot, and read from the start of the rest of one.
// It is stored as its length, or -1 for nil, and then its memory, padded to a multiple of 8 bytes.
type array struct {
	write func(*bufio.Writer)
	read  func(rest *[]byte) (ok bool)
}

// plain is the array of a slice whose elements hold no pointer.
func plain[T any](values *[]T) array {
	size := int(unsafe.Sizeof(*new(T)))
	padded := func(count int) int { return (count*size + 7) &^ 7 }
	return array{
		write: func(w *bufio.Writer) {
			count := len(*values)
			length := count
			if *values == nil {
				length = -1
			}
			_, _ = w.Write(binary.NativeEndian.AppendUint64(nil, uint64(length)))
			_, _ = w.Write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*values))), count*size))
			_, _ = w.Write(make([]byte, padded(count)-count*size))
		},
		read: func(rest *[]byte) bool {
			if len(*rest) < 8 {
				return false
			}
			count, body := int(binary.NativeEndian.Uint64(*rest)), (*rest)[8:]
			switch {
			case count < -1 || count > len(body)/size || padded(max(0, count)) > len(body):
				return false
			case count == 0:
				*values = []T{}
			case count > 0:
				*values = unsafe.Slice((*T)(unsafe.Pointer(&body[0])), count)
			}
			*rest = body[padded(max(0, count)):]
			return true
		},
	}
}

// texts is the array of a slice of strings: where each ends, and then all their bytes.
func texts(values *[]string) array {
	var ends []int
	var joined []byte
	return array{
		write: func(w *bufio.Writer) {
			if *values != nil {
				ends = make([]int, 0, len(*values))
			}
			for _, text := range *values {
				joined = append(joined, text...)
				ends = append(ends, len(joined))
			}
			plain(&ends).write(w)
			plain(&joined).write(w)
		},
		read: func(rest *[]byte) bool {
			if !plain(&ends).read(rest) || !plain(&joined).read(rest) {
				return false
			}
			if ends != nil {
				*values = make([]string, len(ends))
			}
			all, start := string(joined), 0
			for i, end := range ends {
				if end < start || end > len(all) {
					return false
				}
				(*values)[i] = all[start:end]
				start = end
			}
			return true
		},
	}
}
