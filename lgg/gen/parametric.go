package gen

// A Parametric model may be no more than a few parameters, as one written by hand is.
// A public seed does such a model no harm. With any other model, the seed lets a reader
// retrace the draws, back to the values and the order of the original's nodes.
type Parametric interface {
	Model
	// OnlyParameters reports whether the model holds nothing of any one node.
	OnlyParameters() bool
}

// OnlyParameters implements [Parametric].
func (m BlockModel) OnlyParameters() bool { return m.Attributes == nil }

// OnlyParameters implements [Parametric].
func (m QuadrantModel) OnlyParameters() bool { return m.Attributes == nil }

// OnlyParameters implements [Parametric].
func (m RingModel) OnlyParameters() bool { return m.Attributes == nil }

// OnlyParameters implements [Parametric].
func (m AttachmentModel) OnlyParameters() bool { return m.Attributes == nil }

// OnlyParameters implements [Parametric].
func (m KroneckerModel) OnlyParameters() bool { return m.Attributes == nil }

// OnlyParameters implements [Parametric].
func (m BitModel) OnlyParameters() bool { return m.Attributes == nil }

// OnlyParameters implements [Parametric].
func (m GroupModel) OnlyParameters() bool { return m.Attributes == nil }
