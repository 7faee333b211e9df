package ile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Network is what [ILE] has learnt. It is a [patch.Network].
type Network struct{ state state }

// A state is what a network's JSON holds.
type state struct {
	Options  ILE              `json:"options"`
	Sizes    []int            `json:"sizes"` // Of the training graphs.
	Capacity capacity         `json:"room"`
	Weights  neural.Floats    `json:"weights"`
	Curve    result.LossCurve `json:"loss"`
}

// Losses returns the weighted squared error of the denoised decisions: its mean over nodes plus that over edges.
func (m *Network) Losses() []result.LossCurve { return []result.LossCurve{m.state.Curve} }

// MarshalJSON implements [patch.Network].
func (m *Network) MarshalJSON() ([]byte, error) { return json.Marshal(m.state) }

// Restore implements [patch.Learner].
func (ILE) Restore(data []byte) (_ patch.Network, err error) {
	var m state
	if err := json.Unmarshal(data, &m); err != nil {
		return nil, err
	}
	if m.Options, err = m.Options.withDefaults(); err != nil {
		return nil, err
	}
	sizesFit := len(m.Sizes) > 0 && slices.Min(m.Sizes) >= 1 && slices.Max(m.Sizes) <= maxNodes
	if !sizesFit || !m.Capacity.holds(capacity{}) || !maxCapacity.holds(m.Capacity) {
		return nil, errors.New("its sizes are damaged")
	}
	return &Network{m}, newDenoiser(m.Options.design()).weights.Check(m.Weights)
}

// maxCapacity keeps every index within 32 bits.
var maxCapacity = capacity{1 << 26, 1 << 26, 1 << 26}

// check refuses a capacity at which the GNN would not fit in memory.
func (net *denoiser) check(r capacity) error {
	if net.checked == r {
		return nil
	}
	net.checked = r
	what := fmt.Sprintf("a GNN of width %d on %d candidate edges and their triangles", net.hidden, r.Candidates)
	if !maxCapacity.holds(r) {
		return fmt.Errorf("%s is too large; lower patch, batch or radius", what)
	}
	floats := float64(net.hidden) * (float64(r.entries())*float64(16*net.layers+8) + 2*float64(r.Tiles))
	return sys.CheckMemory(what, 4*(floats+8*float64(net.weights.Count())))
}

// abortOn ends the session, which turns the panic back into an error.
func abortOn(err error) {
	if err != nil {
		panic(err)
	}
}

const inEmbedding = "embedding"

// embed runs SignNet, whose result serves every step of denoising.
func (net *denoiser) embed(s *neural.Session) {
	s.Run("embed", func(n *neural.Net) []tensor {
		n.Assign(inEmbedding, net.signNet.embed(n))
		return nil
	})
}

// denoise returns the estimates of the decisions, and keeps them for self-conditioning.
func (net *denoiser) denoise(s *neural.Session) []float32 {
	s.Run("denoise", func(n *neural.Net) []tensor {
		n.Assign(inEstimate, net.denoised(n, n.Input(inEmbedding), 0))
		return nil
	})
	return s.Floats(inEstimate)
}
