package figure

import (
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A matchedRelation is one of the first graph's, with its like in every graph.
type matchedRelation struct {
	graph.Relation
	each []*stats.Relation
}

// matchRelations finds the first graph's relations that suit a figure, and those of the same names in the others.
// A graph's only relation may be called anything. It is an error if there is none of that kind.
func matchRelations(graphs []*graph.Graph, kind string, suits func(graph.Relation) bool) ([]matchedRelation, error) {
	if len(graphs) == 0 || slices.Contains(graphs, nil) {
		return nil, noGraph.err
	}
	var matched []matchedRelation
	for _, r := range graphs[0].Relations() {
		if !suits(r) {
			continue
		}
		m := matchedRelation{Relation: r}
		for _, g := range graphs {
			own, err := g.RelationLike(r.Name, len(graphs[0].Relations()))
			if err != nil {
				return nil, err
			}
			if !suits(own) || own.Directed != r.Directed {
				return nil, fmt.Errorf("%s of %s differs in kind from that of %s", own.Name, g.Name(), graphs[0].Name())
			}
			measured, _ := stats.Of(g, own.Name) // It is there.
			m.each = append(m.each, measured)
		}
		matched = append(matched, m)
	}
	if matched == nil {
		return nil, fmt.Errorf("%s has no relation %s%s", graphs[0].Name(), kind,
			either(graphs[0].Typed(), "", ". Load it from a schema, or with --directed, --time or --two-mode"))
	}
	return matched, nil
}

// matchOnly is matchRelations for a figure of one. It takes a relation between two sets only if there is no other.
func matchOnly(graphs []*graph.Graph, kind string, suits func(graph.Relation) bool) (matchedRelation, error) {
	matched, err := matchRelations(graphs, kind, suits)
	if err != nil {
		return matchedRelation{}, err
	}
	within := slices.DeleteFunc(slices.Clone(matched), func(m matchedRelation) bool { return m.TwoMode() || m.Link })
	if matched = either(len(within) > 0, within, matched); len(matched) > 1 {
		return matched[0], fmt.Errorf("%s has %d relations %s; take one first, as by Select(%q)",
			graphs[0].Name(), len(matched), kind, matched[0].Name)
	}
	return matched[0], nil
}

// sorted returns some values of each graph's relation, in ascending order.
func (m matchedRelation) sorted(values func(*stats.Relation) []float64) [][]float64 {
	return mapped(m.each, func(r *stats.Relation) []float64 { return slices.Sorted(slices.Values(values(r))) })
}

// InOutDegrees draws for each relation the share of nodes with at least each out-degree and in-degree, on logarithmic
// axes. A degree counts distinct nodes, however many rows join them. A link has only the children of each parent.
func InOutDegrees(graphs ...*graph.Graph) Figure {
	matched, err := matchRelations(graphs, "to draw", func(graph.Relation) bool { return true })
	if err != nil {
		return Failed(err)
	}
	key, styles := keyTo(graphs)
	var panels []panel
	for _, m := range matched {
		add := func(label string, degrees func(*stats.Relation) []float64) {
			lists := m.sorted(degrees)
			p := survivalPlot(label, lists, styles, true)
			p.Y.Label.Text = "Share at or above"
			panels = append(panels, panel{either(len(matched) > 1, m.Name, ""), p})
			if slices.ContainsFunc(lists, func(degrees []float64) bool { return slices.Contains(degrees, 0) }) {
				key.note = "A curve starts below 1 by the nodes at 0."
			}
		}
		of := func(set string) string { return either(hasSets(graphs[0]), " of "+set, "") }
		switch {
		case m.Link:
			add("Number of "+m.From, (*stats.Relation).Children)
		case m.Directed:
			add("Out-degree"+of(m.From), (*stats.Relation).OutDegrees)
			add("In-degree"+of(m.To), (*stats.Relation).InDegrees)
		default:
			add("Degree"+of(m.From), (*stats.Relation).OutDegrees)
		}
	}
	f := panelFigure("In- and out-degrees of "+graphs[0].Name(), key, panels, 0.85)
	return either(len(panels) == 2, f.WithWidth(5), f)
}
