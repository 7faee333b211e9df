package gen

import (
	"errors"
	"fmt"
	"math"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A Scaler is a model of which only a part grows, as a typed graph's public tables do not.
type Scaler interface {
	Sizer
	// FixedNodes returns how many of its nodes are there at any size.
	FixedNodes() int
}

func (job Job) checkScale() error {
	_, hasSize := job.Model.(Sizer)
	switch {
	case job.Scale == 0:
		return nil
	case !(job.Scale > 0) || math.IsInf(job.Scale, 0):
		return fmt.Errorf("the scale must be a number above 0, not %v", job.Scale)
	case job.Nodes != 0:
		return errors.New("give either a scale or a number of nodes")
	case job.Model != nil && !hasSize:
		return errors.New("the model has no size of its own to scale, so give a number of nodes")
	}
	return nil
}

// withScaledSize turns the job's scale into its number of nodes, as soon as that is known. A [TypeKeeper]'s model must
// say what grows; any other generator may need the size to fit.
func (job Job) withScaledSize() Job {
	_, keeps := job.Generator.(TypeKeeper)
	if job.Scale == 0 || job.Model == nil && keeps && job.Original.Typed() {
		return job
	}
	fixed := 0
	if scaler, ok := job.Model.(Scaler); ok {
		fixed = scaler.FixedNodes()
	}
	grown := math.Round(job.Scale * float64(SizeFor(job.Model, job.Original)-fixed))
	job.Nodes, job.Scale = fixed+int(max(1, min(grown, graph.MaxNodes+1))), 0 // The sampler refuses too many.
	return job
}
