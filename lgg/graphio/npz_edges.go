package graphio

// The layout of Platonov et al.'s heterophilous graphs, which is also the one
// that lgg writes: edges, node_features, node_labels and masks. lgg adds
// edge_weights, node_ids, class_names and, as JSON, lgg.

import (
	"archive/zip"
	"compress/flate"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
)

const npzVersion = 1

// npzExtras is what the arrays cannot say.
type npzExtras struct {
	Version int          `json:"version"`
	Nodes   int64        `json:"nodes"`
	Origin  graph.Origin `json:"origin,omitzero"`
}

// maskNames are in the order of the roles, from graph.Train.
var maskNames = []string{"train_masks", "val_masks", "test_masks"}

func (z *npz) edgeLayout(options Options) (*draft, error) {
	d := &draft{features: z.matrix("node_features"), labels: z.labels("node_labels"), ids: z.ids("node_ids")}
	if z.has("edge_weights") {
		d.weights = z.reals("edge_weights")
	}
	extras := z.extras()
	edges := z.array("edges")
	if z.err != nil {
		return nil, z.err
	}
	ends, err := edges.integers()
	if err != nil {
		return nil, err
	}
	if len(ends) > 0 && (len(edges.shape) != 2 || edges.shape[1] != 2) {
		return nil, fmt.Errorf("edges has the shape %v, and should have a row of two nodes for each edge", edges.shape)
	}
	described := max(d.features.Rows, len(d.labels.Of), len(d.ids))
	n := max(int64(described), extras.Nodes)
	if n == 0 && len(ends) > 0 {
		n = slices.Max(ends) + 1
	}
	if err := d.declareNodes(n, max(described, len(ends))); err != nil {
		return nil, err
	}
	for i := 0; i < len(ends); i += 2 {
		u, v := ends[i], ends[i+1]
		if min(u, v) < 0 || max(u, v) >= n {
			return nil, fmt.Errorf("row %d of edges joins nodes %d and %d, but the nodes are 0 to %d", i/2, u, v, n-1)
		}
		d.edges = append(d.edges, graph.Edge{U: int32(u), V: int32(v)})
	}
	d.origin = extras.Origin
	return d, z.readMasks(d, options.Split)
}

func (z *npz) extras() (extras npzExtras) {
	if !z.has("lgg") {
		return extras
	}
	text := strings.Join(z.strings("lgg"), "")
	if z.err != nil {
		return extras
	}
	if err := json.Unmarshal([]byte(text), &extras); err != nil {
		z.err = damaged(err)
	} else if extras.Version > npzVersion {
		z.err = fmt.Errorf("a newer lgg wrote it, in format %d; upgrade to read it", extras.Version)
	}
	return extras
}

func (z *npz) readMasks(d *draft, which int) error {
	if !z.has(maskNames[0]) || d.n == 0 {
		return nil
	}
	d.split = make([]graph.Role, d.n)
	for i, name := range maskNames {
		masks := z.integers(name)
		splits := len(masks) / d.n
		switch {
		case z.err != nil:
			return z.err
		case len(masks)%d.n != 0:
			return fmt.Errorf("%s has %d entries, which is not a multiple of the %d nodes", name, len(masks), d.n)
		case which < 0 || which >= splits:
			return fmt.Errorf("there is no split %d: %s holds %d, counted from 0", which, name, splits)
		case i == 0 && splits > 1:
			d.note("The file has %d splits; this is number %d, counting from 0.", splits, which)
		}
		for v, member := range masks[which*d.n:][:d.n] {
			if member == 0 {
				continue
			}
			if err := d.assign(int64(v), graph.Train+graph.Role(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// assign gives node v its role in the split.
func (d *draft) assign(v int64, role graph.Role) error {
	if v < 0 || v >= int64(d.n) {
		return fmt.Errorf("the split names node %d, but the nodes are 0 to %d", v, d.n-1)
	}
	if d.split[v] != graph.Unused && d.split[v] != role {
		return fmt.Errorf("node %d is in two parts of the split", v)
	}
	d.split[v] = role
	return nil
}

func writeNPZ(w io.Writer, g *graph.Graph) error {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	extras, err := json.Marshal(npzExtras{Version: npzVersion, Nodes: int64(g.NumNodes()), Origin: g.Origin()})
	add := func(name, dtype string, data any, shape ...int) {
		var member io.Writer
		if err == nil {
			member, err = archive.Create(name + ".npy")
		}
		if err == nil {
			err = writeArray(member, dtype, data, shape...)
		}
	}
	addTexts := func(name string, texts []string) {
		dtype, data := fixedWidth(texts)
		add(name, dtype, data, len(texts))
	}

	n := g.NumNodes()
	ends, weights := make([]int64, 0, 2*g.NumEdges()), []float64{}
	for e, weight := range g.Edges() {
		ends, weights = append(ends, int64(e.U), int64(e.V)), append(weights, weight)
	}
	add("edges", "<i8", ends, g.NumEdges(), 2)
	if g.Weighted() {
		add("edge_weights", "<f8", weights, len(weights))
	}
	if x := g.Features(); x.Cols > 0 {
		add("node_features", "<f4", x.Data, n, x.Cols)
	}
	if labels := g.Labels(); labels.Classes != nil {
		classes := make([]int64, n)
		for v, class := range labels.Of {
			classes[v] = int64(class)
		}
		add("node_labels", "<i8", classes, n)
		addTexts("class_names", labels.Classes)
	}
	if g.Split() != nil {
		for i, name := range maskNames {
			mask := make([]bool, n)
			for v, role := range g.Split() {
				mask[v] = role == graph.Train+graph.Role(i)
			}
			add(name, "|b1", mask, 1, n)
		}
	}
	if g.IDs() != nil {
		addTexts("node_ids", g.IDs())
	}
	addTexts("lgg", []string{string(extras)})
	if err != nil {
		return err
	}
	return archive.Close()
}
