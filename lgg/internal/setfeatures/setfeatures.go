// Package setfeatures turns the nodes of a set into features, by an encoding that is fitted to one graph, can be
// saved, and applies unchanged to another.
package setfeatures

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// An Encoding takes a set's own features if it has some, and otherwise those columns of its table to which
// [table.Table.Use] gives features. So it never takes a column of ids, labels or the split.
type Encoding struct {
	Own     int      `json:"own,omitempty"` // The number of features that came apart from the table.
	Columns []Column `json:"columns,omitempty"`
}

// A Column is encoded as [table.AsOneHot] if it has levels, and otherwise as [table.AsNumber].
type Column struct {
	Name    string   `json:"name"`
	Levels  []string `json:"levels,omitempty"`
	Mean    float64  `json:"mean,omitempty"`
	Flagged bool     `json:"flagged,omitempty"` // Whether a second feature marks the missing values.
}

// Fit returns the encoding of one of g's sets. Time O(rows × columns).
func Fit(g *graph.Graph, set graph.NodeSet) (e Encoding) {
	if set.Features.Cols > 0 && !g.HasTableFeatures() {
		return Encoding{Own: set.Features.Cols}
	}
	for _, c := range set.Table.Columns {
		switch set.Table.Use(c) {
		case table.AsNumber:
			if numbers := c.SortedNumbers(); numbers != nil {
				mean := stat.Mean(numbers, slices.Repeat([]float64{1 / float64(len(numbers))}, len(numbers)))
				e.Columns = append(e.Columns, Column{Name: c.Name, Mean: mean, Flagged: len(numbers) < c.Len()})
			}
		case table.AsOneHot:
			if levels := commonLevels(c); levels != nil {
				e.Columns = append(e.Columns, Column{Name: c.Name, Levels: levels})
			}
		}
	}
	return e
}

// commonLevels returns a column's commonest [table.MaxLevels] values, in order of their text.
func commonLevels(c table.Column) (levels []string) {
	tally := c.Tally()
	for _, f := range tally[:min(len(tally), table.MaxLevels)] {
		levels = append(levels, f.Value)
	}
	slices.Sort(levels)
	return levels
}

// Width returns the number of features.
func (e Encoding) Width() int {
	fitted := e.fitted()
	encoder, _ := fitted.Encoder(fitted) // It has its own columns.
	return e.Own + encoder.Width
}

// fitted returns the smallest table that has the encoding's levels and means.
func (e Encoding) fitted() (t table.Table) {
	for _, c := range e.Columns {
		like := table.Column{Name: c.Name, Kind: table.Real, Reals: []float64{c.Mean}}
		if len(c.Levels) > 0 {
			like = table.Column{Name: c.Name, Kind: table.Category, Levels: c.Levels}
			for level := range c.Levels {
				like.Integers = append(like.Integers, int64(level))
			}
		} else if c.Flagged {
			like = like.Rows([]int{0, -1})
		}
		t.Columns = append(t.Columns, like)
	}
	return t
}

// Check returns nil if the encoding applies to a set, and otherwise why not.
func (e Encoding) Check(set graph.NodeSet) error {
	name := prose.Quote(set.Name)
	if e.Own > 0 && set.Features.Cols != e.Own {
		return fmt.Errorf("the model was trained on %s of %s, and here there are %d",
			prose.Count(e.Own, "feature"), name, set.Features.Cols)
	}
	for _, c := range e.Columns {
		found, err := set.Table.Column(c.Name)
		switch {
		case err != nil:
			return fmt.Errorf("the model needs the columns of %s that it was trained on: %w", name, err)
		case c.Name == set.Table.Label:
			return fmt.Errorf("the model takes the column %s of %s as a feature, and here it holds the labels",
				prose.Quote(c.Name), name)
		case c.Levels == nil && found.HoldsWords() && len(found.Tally()) > 0:
			return fmt.Errorf("the model takes the column %s of %s as numbers, and here it holds words",
				prose.Quote(c.Name), name)
		}
	}
	return nil
}

// Apply returns a row of features for each node of a set, which may share the set's memory.
func (e Encoding) Apply(set graph.NodeSet) (x graph.Matrix, err error) {
	if err := e.Check(set); err != nil || e.Own > 0 {
		return set.Features, err
	}
	encoder, _ := set.Table.Encoder(e.fitted()) // The set has the columns.
	what := fmt.Sprintf("encoding %s as %d features", prose.Quote(set.Name), encoder.Width)
	if err := sys.CheckMemory(what, 4*float64(encoder.Width)*float64(len(set.Nodes))); err != nil {
		return x, err
	}
	x = graph.NewMatrix(len(set.Nodes), encoder.Width)
	for row := range x.Rows {
		encoder.Encode(row, x.Row(row))
	}
	return x, nil
}
