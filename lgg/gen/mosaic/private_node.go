package mosaic

import (
	"context"
	"errors"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// checkForNodes refuses the options that only the unit edge has.
func (o Private) checkForNodes() error {
	if o.MinGroup != 0 || o.Public != "" {
		return errors.New("the options min_group and public are for the unit edge; the unit node protects every column")
	}
	return nil
}

// wholeNodes returns the promise of the unit node, given what [Private.Guarantee] returns.
func wholeNodes(guarantee dp.Guarantee, err error) (string, error) {
	return fmt.Sprintf("The whole graph has %v.", guarantee), err
}

// drawNodes is [Private.Draw] for the unit node.
func (o Private) drawNodes(context.Context, *graph.Graph, *noise.Source) (gen.Model, error) {
	return nil, errors.ErrUnsupported
}
