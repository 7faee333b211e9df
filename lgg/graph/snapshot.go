package graph

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"

	"github.com/lgg-go/lggbench/lgg/internal/versioned"
)

// Version 2 added the verbatim labels, and the header's Public and EverDerived.
const snapshotVersion = 2

// A snapshot is this header, as an array of JSON text, followed by the graph's arrays
// as they lie in memory. Every version must start with a header that has a Version.
type snapshotHeader struct {
	Version int
	nodeHeader
	provenance
	Paths []string // Those of the provenance's Files, whose own JSON leaves them out.
}

var errDamaged = errors.New("the graph snapshot is damaged")

// WriteSnapshot writes all of the graph, with its [Graph.Public] mark, in a form that
// [FromSnapshot] opens without parsing. It is for caches and child processes, on
// processors of one kind. To keep or share a graph, use package graphio.
func (g *Graph) WriteSnapshot(w io.Writer) error {
	header, err := json.Marshal(snapshotHeader{snapshotVersion, g.header(), g.provenance, g.Files().Paths})
	if err != nil {
		return err
	}
	return g.writeArrays(w, plain(&header), snapshotVersion)
}

func (g *Graph) arrays(version int) []array {
	return append(g.skeleton.arrays(), g.nodeData.arrays(version)...)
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
	g := &Graph{nodeData: h.withoutArrays(), provenance: h.provenance}
	for _, a := range g.arrays(h.Version) {
		if !a.read(&data) {
			return nil, errDamaged
		}
	}
	if len(data) > 0 {
		return nil, errDamaged
	}
	if h.Features > 0 {
		g.features.Rows = g.NumNodes()
	}
	return g, nil
}
