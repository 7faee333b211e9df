package gnn

import (
	"fmt"
	"slices"

	ops "github.com/gomlx/gomlx/core/graph"
)

// MetapathSGC is the linear model Σ_p M_p X W_p + b. A metapath p is a chain of up to Layers relations or their
// inverses that ends in the labelled set, and M_p takes the mean over neighbours along each in turn. The empty one
// gives the nodes' own features. It is to [RGCN] what [SGC] is to a [GCN], and its sets get features in the same way.
//
// Reference: Wu et al., ICML 2019, with the means along metapaths of Yang et al., AAAI 2023.
type MetapathSGC struct{}

// Name returns "metapath-sgc".
func (MetapathSGC) Name() string { return "metapath-sgc" }

// Forward implements [Model].
func (MetapathSGC) Forward(net *Net, x Tensor) Tensor {
	z := net.Linear(x, net.Outputs)
	for length := 1; length <= net.Layers; length++ {
		propagate := func(h Tensor) Tensor {
			for range length {
				h = net.Mean(h)
			}
			return h
		}
		z = ops.Add(z, net.Convolve(propagate, x, net.Outputs))
	}
	return net.Bias(z)
}

// maxMetapaths bounds the time to compile, since their number is exponential in their length.
const maxMetapaths = 512

func (MetapathSGC) forwardTyped(net *Net) Tensor {
	s := net.session.schema
	z := net.Linear(net.featuresOf(s.Labeled, 0), net.Outputs)
	for _, path := range s.metapaths(net.Layers) {
		propagate := func(h Tensor) Tensor {
			for hop, c := range slices.Backward(path) {
				h = net.meanAlong(c, hop, h)
			}
			return h
		}
		x := net.featuresOf(s.Channels[path[len(path)-1]].From, len(path))
		z = ops.Add(z, net.Convolve(propagate, x, net.Outputs))
	}
	return net.Bias(z)
}

// metapaths returns the chains of one channel to so many, from the shortest. Each runs from the labelled set outwards.
func (s *schema) metapaths(longest int) [][]int {
	paths := [][]int{nil}
	for i := 0; i < len(paths) && len(paths[i]) < longest; i++ {
		path, end := paths[i], s.Labeled
		if path != nil {
			end = s.Channels[path[len(path)-1]].From
		}
		for _, c := range s.into(end) {
			paths = append(paths, append(slices.Clip(path), c))
		}
		if len(paths) > maxMetapaths {
			panic(fmt.Errorf("there are over %d metapaths of up to %d relations; lower layers, or use rgcn",
				maxMetapaths, longest))
		}
	}
	return paths[1:]
}
