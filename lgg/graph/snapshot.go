package graph

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"unsafe"

	"github.com/lgg-go/lggbench/lgg/internal/versioned"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Version 2 added the verbatim labels, and the header's Public and EverDerived.
const snapshotVersion = 2

// A snapshot is this header, as an array of JSON text, followed by the graph's arrays
// as they lie in memory. Each array starts with its length, or -1 for nil, and is padded
// to a multiple of 8 bytes. Every version must start with a header that has a Version.
type snapshotHeader struct {
	Version  int
	Features int
	Table    table.Table // Without its arrays.
	Derived  bool
	Name     string
	Origin   Origin
	Notes    []string
	Files    *Files   `json:",omitempty"`
	Paths    []string `json:",omitempty"`

	NodeSource  NodeSource `json:",omitempty"`
	Public      bool
	EverDerived bool
}

// arrays lists the graph's arrays, in a snapshot's order.
func (g *Graph) arrays(version int) []array {
	arrays := []array{
		plain(&g.offsets), plain(&g.neighbors), plain(&g.weights), plain(&g.features.Data),
		plain(&g.labels.Of), texts(&g.labels.Classes), plain(&g.split), texts(&g.ids),
	}
	for i := range g.table.Columns {
		arrays = append(arrays, columnArrays(&g.table.Columns[i])...)
	}
	if version >= 2 {
		arrays = append(arrays, plain(&g.verbatim.Of), texts(&g.verbatim.Classes))
	}
	return arrays
}

func columnArrays(c *table.Column) []array {
	return []array{plain(&c.Missing), plain(&c.Integers), plain(&c.Reals), texts(&c.Texts), texts(&c.Levels)}
}

// WriteSnapshot writes the graph in a form that [FromSnapshot] opens without
// parsing. It is for caches and child processes, on processors of one kind. To keep
// or share a graph, use package graphio.
func (g *Graph) WriteSnapshot(w io.Writer) error {
	h := snapshotHeader{
		Version: snapshotVersion, Features: g.features.Cols, Table: g.table, Derived: g.derived,
		Name: g.name, Origin: g.origin, Notes: g.notes, Paths: g.files.Paths, NodeSource: g.nodeSource,
		Public: g.public, EverDerived: g.everDerived,
	}
	if g.files.Edges.Name != "" {
		h.Files = &g.files
	}
	h.Table.Columns = nil
	for _, c := range g.table.Columns {
		h.Table.Columns = append(h.Table.Columns, table.Column{Name: c.Name, Kind: c.Kind, Layout: c.Layout})
	}
	header, err := json.Marshal(h)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // It keeps the first error.
	plain(&header).write(out)
	for _, a := range g.arrays(snapshotVersion) {
		a.write(out)
	}
	return out.Flush()
}

// FromSnapshot returns the graph that [Graph.WriteSnapshot] wrote. The graph
// shares data's memory, which may be a mapped file. A snapshot of the wrong
// length or of a later version is an error; the arrays' contents are trusted.
func FromSnapshot(data []byte) (*Graph, error) {
	damaged := errors.New("the graph snapshot is damaged")
	var header []byte
	var h snapshotHeader
	if !plain(&header).read(&data) {
		return nil, damaged
	}
	if err := versioned.CheckJSON("the graph snapshot", header, snapshotVersion); err != nil {
		return nil, err
	}
	if json.Unmarshal(header, &h) != nil {
		return nil, damaged
	}
	g := &Graph{table: h.Table, derived: h.Derived, name: h.Name, origin: h.Origin, notes: h.Notes, nodeSource: h.NodeSource}
	if h.Files != nil {
		g.files = *h.Files
	}
	g.files.Paths = h.Paths
	g.public, g.everDerived = h.Public, h.EverDerived
	for _, a := range g.arrays(h.Version) {
		if !a.read(&data) {
			return nil, damaged
		}
	}
	if len(data) > 0 {
		return nil, damaged
	}
	if h.Features > 0 {
		g.features.Rows, g.features.Cols = g.NumNodes(), h.Features
	}
	return g, nil
}

// An array is a slice that can be written to a snapshot, and read from the start of the rest of one.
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
			count, length := len(*values), int64(len(*values))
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
				(*values)[i], start = all[start:end], end
			}
			return true
		},
	}
}
