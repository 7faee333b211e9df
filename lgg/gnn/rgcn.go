package gnn

import ops "github.com/gomlx/gomlx/core/graph"

// RGCN is the relational graph convolutional network. A node of set s gets h′ = hW_s + Σ_r mean_r(h)W_r + b_s,
// where r runs over the relations that lead into s and the inverses of those that lead out, and mean_r is over its
// neighbours there. It has no basis decomposition, and no weight for any single node, so it applies to other graphs.
//
// A set without features takes the mean of its neighbours' in the nearest sets that have some, or else has its
// degrees. On a plain graph the model is [SAGE].
//
// Reference: Schlichtkrull et al., ESWC 2018, equation 2.
type RGCN struct{}

// Name returns "rgcn".
func (RGCN) Name() string { return "rgcn" }

// Forward implements [Model].
func (RGCN) Forward(net *Net, x Tensor) Tensor { return SAGE{}.Forward(net, x) }

func (r RGCN) forwardTyped(net *Net) Tensor {
	s := net.session.schema
	h := make([]Tensor, len(s.Sets))
	for _, set := range s.within(net.Layers) {
		h[set] = net.featuresOf(set, net.Layers)
	}
	for hop := net.Layers - 1; hop > 0; hop-- {
		next := make([]Tensor, len(h))
		for _, set := range s.within(hop) {
			next[set] = net.Dropout(ReLU(r.layer(net, h, set, hop, net.Hidden)))
		}
		h = next
	}
	return r.layer(net, h, s.Labeled, 0, net.Outputs)
}

// layer returns the new rows of a set's nodes within so many hops.
func (RGCN) layer(net *Net, h []Tensor, set, hop, width int) Tensor {
	s := net.session.schema
	z := net.Linear(net.nearer(h[set], set, hop), width)
	for _, c := range s.into(set) {
		mean := func(h Tensor) Tensor { return net.meanAlong(c, hop, h) }
		if senders := h[s.Channels[c].From]; 2*rowsOf(senders) <= rowsOf(z) { // So few are cheaper to project.
			z = ops.Add(z, mean(net.Linear(senders, width)))
		} else {
			z = ops.Add(z, net.Convolve(mean, senders, width))
		}
	}
	return net.Bias(z)
}
