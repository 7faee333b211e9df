package graphio

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
)

// readGraphSAINT reads a folder in the layout of Zeng et al.'s GraphSAINT:
// adj_full.npz and, where present, feats.npy, class_map.json and role.json.
func readGraphSAINT(ctx context.Context, folder fs.FS, options Options) (*draft, error) {
	adjacency := fileIn(folder, "adj_full.npz")
	d, err := readNPZ(ctx, input{file: adjacency}, options)
	if err != nil {
		return nil, inFile(adjacency.name, err)
	}
	for _, part := range []struct {
		name string
		read func([]byte) error
	}{{"feats.npy", d.readFeatureArray}, {"class_map.json", d.readClassMap}, {"role.json", d.readRoles}} {
		f := fileIn(folder, part.name)
		if !f.exists() {
			d.note("The folder has no %s.", f.name)
			continue
		}
		data, err := f.bytes(ctx)
		if err == nil {
			err = part.read(data)
		}
		if err != nil {
			return nil, inFile(f.name, err)
		}
	}
	return d, nil
}

func (d *draft) readFeatureArray(data []byte) error {
	a, err := parseArray("the array", data)
	if err != nil {
		return err
	}
	d.features, err = a.matrix()
	return err
}

func (d *draft) readClassMap(data []byte) error {
	var classes map[int]json.Number
	if err := json.Unmarshal(data, &classes); err != nil {
		return fmt.Errorf("it should give each node's number one class: %w", err)
	}
	names := make([]string, d.n)
	for v, class := range classes {
		if v < 0 || v >= d.n {
			return fmt.Errorf("it names node %d, but the nodes are 0 to %d", v, d.n-1)
		}
		names[v] = class.String()
	}
	d.labels = labelsFrom(names, nil)
	return nil
}

func (d *draft) readRoles(data []byte) error {
	var roles struct{ Tr, Va, Te []int64 }
	if err := json.Unmarshal(data, &roles); err != nil {
		return err
	}
	return d.setSplit(roles.Tr, roles.Va, roles.Te)
}
