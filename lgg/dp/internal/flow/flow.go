// Package flow computes the degree list of Raskhodnikova and Smith's flow graph.
//
// The network has a left and a right copy of each node. The source feeds each
// left copy, each edge carries 1 from either end's left copy to the other's
// right copy, and each right copy passes at most D to the sink. Their degree
// list is the flow into the left copies that is nearest to D everywhere.
//
// That flow is the most even of the maximum flows, so capping it at k leaves a
// maximum flow for sources of capacity k. The number of nodes with degree at
// least k is therefore what the maximum flow gains as those capacities go from
// k−1 to k, and one parametric push-relabel run finds all D gains.
//
// References: Raskhodnikova and Smith, FOCS 2016; Fujishige, Mathematics of
// Operations Research 5(2), 1980; Gallo, Grigoriadis and Tarjan, SIAM Journal on
// Computing 18(1), 1989.
package flow

import (
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// AtLeast returns, for k = 0 to bound, how many nodes have degree at least k in
// the flow graph with D = bound. If no degree exceeds the bound these are the
// true counts. It fails only if ctx ends. Space O(n + m).
func AtLeast(ctx context.Context, g *graph.Graph, bound int) ([]int, error) {
	net, free := newNetwork(g, bound)
	counts := make([]int, bound+1)
	for _, arcs := range free {
		counts[min(int(arcs), bound)]++
	}
	for k := bound - 1; k >= 0; k-- {
		counts[k] += counts[k+1]
	}
	net.relabelAll()
	live := make([]int32, g.NumNodes())
	for v := range live {
		live[v] = int32(v)
	}
	for k := 1; k <= bound; k++ {
		live = slices.DeleteFunc(live, func(v int32) bool { return net.label[v] == stranded })
		for _, v := range live {
			if int(free[v]) < k {
				net.give(v)
			}
		}
		arrived, err := net.discharge(ctx)
		if err != nil {
			return nil, err
		}
		counts[k] += arrived
	}
	return counts, nil
}

// stranded labels a node that can no longer reach the sink.
const stranded = math.MaxInt32

// A network holds a preflow on the n left copies and then the right copies of
// the hubs, the nodes of degree above D. No other right copy can fill up.
type network struct {
	first   []int   // The arcs out of v are first[v] to first[v+1]−1.
	to      []int32 // For each arc.
	reverse []int
	open    []bool // Whether the arc can take a unit.

	spare   []int32 // What a node can still pass to the sink.
	excess  []int32
	label   []int32 // At most the number of arcs to a node with spare capacity.
	current []int   // Earlier arcs lead nowhere at this label.
	active  []int32 // The nodes with excess, in order of arrival.
	work    int     // Done in relabelling since all labels were exact.
}

// newNetwork also returns how many neighbours of each node are not hubs. Those arcs always carry flow if offered it.
func newNetwork(g *graph.Graph, bound int) (net *network, free []int32) {
	n := g.NumNodes()
	net = &network{first: make([]int, n+1), spare: make([]int32, n)}
	free = make([]int32, n)
	var hubs []int
	for v := range n {
		if g.Degree(v) > bound {
			hubs = append(hubs, v)
			for _, u := range g.Neighbors(v) {
				net.first[u+1]++
			}
		}
	}
	for v := range n {
		free[v] = int32(g.Degree(v) - net.first[v+1])
		net.first[v+1] += net.first[v]
	}
	arcs := 2 * net.first[n]
	next := slices.Clone(net.first)
	net.to, net.reverse, net.open = make([]int32, arcs), make([]int, arcs), make([]bool, arcs)
	back := net.first[n]
	for i, hub := range hubs {
		for _, u := range g.Neighbors(hub) {
			forth := next[u]
			net.to[forth], net.reverse[forth], net.open[forth] = int32(n+i), back, true
			net.to[back], net.reverse[back] = u, forth
			next[u]++
			back++
		}
		net.first = append(net.first, back)
		net.spare = append(net.spare, int32(bound))
	}
	size := len(net.spare)
	net.excess, net.label, net.current = make([]int32, size), make([]int32, size), make([]int, size)
	return net, free
}

func (net *network) give(v int32) {
	net.excess[v]++
	if net.excess[v] == 1 {
		net.active = append(net.active, v)
	}
}

// discharge moves excess until all of it has arrived or is stranded, and returns how much arrived.
func (net *network) discharge(ctx context.Context) (arrived int, err error) {
	var round []int32
	for len(net.active) > 0 {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		round, net.active = net.active, round[:0]
		for _, v := range round {
			arrived += net.empty(v)
			if net.work > (len(net.to)+2*len(net.label))/4 {
				net.relabelAll()
			}
		}
	}
	return arrived, ctx.Err()
}

// empty pushes v's excess downhill, and returns how much went straight to the sink.
func (net *network) empty(v int32) int {
	drained := min(net.excess[v], net.spare[v])
	net.excess[v] -= drained
	net.spare[v] -= drained
	for net.excess[v] > 0 && net.label[v] != stranded {
		arc := net.current[v]
		if arc == net.first[v+1] {
			net.relabel(v)
			continue
		}
		if w := net.to[arc]; net.open[arc] && net.label[w] == net.label[v]-1 {
			net.open[arc], net.open[net.reverse[arc]] = false, true
			net.excess[v]--
			net.give(w)
		}
		net.current[v]++
	}
	return int(drained)
}

func (net *network) relabel(v int32) {
	lowest := int32(stranded)
	for arc := net.first[v]; arc < net.first[v+1]; arc++ {
		if net.open[arc] {
			lowest = min(lowest, net.label[net.to[arc]])
		}
	}
	net.label[v], net.current[v] = stranded, net.first[v]
	if int(lowest) < len(net.label) {
		net.label[v] = lowest + 1
	}
	net.work += 1 + net.first[v+1] - net.first[v]
}

// relabelAll makes every label exact, by a search backwards from the sink.
func (net *network) relabelAll() {
	var queue []int32
	for v := range net.label {
		net.label[v], net.current[v] = stranded, net.first[v]
		if net.spare[v] > 0 {
			net.label[v] = 0
			queue = append(queue, int32(v))
		}
	}
	for i := 0; i < len(queue); i++ {
		v := queue[i]
		for arc := net.first[v]; arc < net.first[v+1]; arc++ {
			// Exactly one arc of each pair is open, so this one is closed if w can push to v.
			if w := net.to[arc]; !net.open[arc] && net.label[w] == stranded {
				net.label[w] = net.label[v] + 1
				queue = append(queue, w)
			}
		}
	}
	net.work = 0
}
