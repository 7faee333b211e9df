package result

import (
	"math"
	"strings"
)

// An Aspect is one of the four questions that LGGBench asks of a synthetic graph.
type Aspect string

// The aspects, and Overall, the mean of a method's ranks in them.
const (
	Fidelity    Aspect = "fidelity"    // Does it look like the original?
	Utility     Aspect = "utility"     // Do models trained on it work on the original?
	Privacy     Aspect = "privacy"     // Do attacks trained on it work on the original?
	Scalability Aspect = "scalability" // What did it cost to make?
	Overall     Aspect = "overall"
)

// Aspects returns the four aspects in their usual order.
func Aspects() []Aspect { return []Aspect{Fidelity, Utility, Privacy, Scalability} }

// A Goal says which values of a metric are better.
type Goal string

// The goals.
const (
	Unranked Goal = ""       // For information, or because it repeats another metric.
	Match    Goal = "match"  // Closer to the original's value.
	Higher   Goal = "higher" // Larger.
	Lower    Goal = "lower"  // Smaller.

	// MatchAsPrinted is Match by LGGBench's rule: see [Goal.AsPrinted].
	MatchAsPrinted = Match + asPrinted
)

const asPrinted = "-as-printed"

// AsPrinted returns the goal under LGGBench's rule: values and their gaps are rounded
// as they are printed, and methods that tie share the lowest of their places.
func (g Goal) AsPrinted() Goal {
	if g == Unranked {
		return g
	}
	return g.Plain() + asPrinted
}

// Plain undoes [Goal.AsPrinted].
func (g Goal) Plain() Goal { return Goal(strings.TrimSuffix(string(g), asPrinted)) }

// A Metric describes a measured quantity, so that tables, figures and ranks
// need know nothing else about it.
type Metric struct {
	Key      string  `json:"key"`   // For programs: "mean_degree".
	Title    string  `json:"title"` // For people: "Mean degree".
	Aspect   Aspect  `json:"aspect"`
	Goal     Goal    `json:"goal,omitempty"`
	Unit     Unit    `json:"unit,omitempty"`
	Decimals int     `json:"decimals"`          // Shown in tables.
	Digits   int     `json:"digits,omitempty"`  // If not 0, the significant ones that count under [Goal.AsPrinted].
	Epsilon  float64 `json:"epsilon,omitempty"` // Of the private answers that it is about, if any.
}

// A Unit is the symbol that follows a metric's numbers.
type Unit string

// Percent marks a share, which is stored between 0 and 1 and shown times 100.
const Percent Unit = "%"

// Shown converts a stored number to the metric's unit.
func (m Metric) Shown(x float64) float64 {
	if m.Unit == Percent {
		return 100 * x
	}
	return x
}

// rounded returns a stored number as it counts for the metric's goal.
func (m Metric) rounded(x float64) float64 {
	if m.Goal == m.Goal.Plain() {
		return x
	}
	return m.printed(m.Shown(x)) / m.Shown(1)
}

// printed rounds a number in the metric's unit to its decimals and digits.
func (m Metric) printed(x float64) float64 {
	scale := math.Pow10(m.Decimals)
	if m.Digits > 0 && x != 0 {
		scale = min(scale, math.Pow10(m.Digits-1-int(math.Floor(math.Log10(math.Abs(x))))))
	}
	if scale < 1 {
		step := math.Round(1 / scale)
		return math.Round(x/step) * step
	}
	return math.Round(x*scale) / scale
}

// Heading returns the title with its unit.
func (m Metric) Heading() string {
	if m.Unit == "" {
		return m.Title
	}
	return m.Title + " (" + string(m.Unit) + ")"
}

// A Measurement is the value of one metric.
type Measurement struct {
	Metric Metric `json:"metric"`
	Value  Value  `json:"value"`
}

// The key of a model's accuracy is one of these prefixes and the model's name.
const (
	TransferPrefix = "transfer_" // Trained on a synthetic graph and tested on the original.
	NativePrefix   = "native_"   // Trained and tested on a synthetic graph.
)

// The keys of the sizes that an experiment reports beside a generator's costs.
const (
	InputEdges  = "input_edges"
	OutputNodes = "output_nodes"
	OutputEdges = "output_edges"
)
