package graphio

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// readWikiCS reads the JSON file of Mernyei and Cangea's Wiki-CS. Its nodes for
// early stopping, a fourth part of each split, get no role.
func readWikiCS(_ context.Context, in input, options Options) (*draft, error) {
	var data struct {
		Features [][]float32
		Labels   []json.Number
		Links    [][]int64
		Train    [][]bool `json:"train_masks"`
		Val      [][]bool `json:"val_masks"`
		Test     []bool   `json:"test_mask"`
	}
	err := json.Unmarshal([]byte(in.text), &data)
	if err == nil && data.Links == nil {
		err = errors.New("it has no links")
	}
	if err != nil {
		return nil, fmt.Errorf("the only JSON that lgg reads is Wiki-CS's, and this is not: %w", err)
	}
	d := &draft{n: len(data.Links)}
	var ends []int64
	for u, list := range data.Links {
		for _, v := range list {
			ends = append(ends, int64(u), v)
		}
	}
	for v, row := range data.Features {
		if len(row) != len(data.Features[0]) {
			return nil, fmt.Errorf("node %d has %s, and node 0 has %d", v, prose.Count(len(row), "feature"),
				len(data.Features[0]))
		}
		d.features = graph.Matrix{Rows: v + 1, Cols: len(row), Data: append(d.features.Data, row...)}
	}
	names := make([]string, len(data.Labels))
	for v, label := range data.Labels {
		names[v] = label.String()
	}
	d.labels = labelsFrom(names, nil)
	if err := d.setEdges(int64(d.n), d.n, "links", ends); err != nil || data.Train == nil {
		return d, err
	}
	if err := d.chooseSplit(options.Split, min(len(data.Train), len(data.Val))); err != nil {
		return nil, err
	}
	return d, d.setSplit(nonzero(data.Train[options.Split]), nonzero(data.Val[options.Split]), nonzero(data.Test))
}
