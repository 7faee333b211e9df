package gnn

import (
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/setfeatures"
)

// A schema is what a [typedModel] keeps of the typed graph that it was trained on. It names no node, so the model
// applies to any graph with the same sets, relations and columns.
type schema struct {
	Sets     []setSchema `json:"sets"`
	Channels []channel   `json:"channels"`
	Labeled  int         `json:"labeled"` // The set whose nodes are classified.
}

// A setSchema says how a node set gets its features, and how they are scaled.
type setSchema struct {
	Name     string               `json:"name"`
	Encoding setfeatures.Encoding `json:"encoding"`
	Shift    []float32            `json:"feature_shift"`
	Unit     []float32            `json:"feature_unit"`
}

// A channel carries messages along a relation, or along its inverse. An undirected relation is one channel.
type channel struct {
	Relation   string `json:"relation"`
	From       int    `json:"from"`
	To         int    `json:"to"`
	Inverse    bool   `json:"inverse,omitempty"`
	Undirected bool   `json:"undirected,omitempty"`
}

// schemaOf returns the schema of a typed graph with labels, as yet without scalings.
func schemaOf(g *graph.Graph) (*schema, error) {
	labeled, err := labeledSet(g)
	if err != nil {
		return nil, err
	}
	s := &schema{Labeled: labeled}
	for _, set := range g.NodeSets() {
		s.Sets = append(s.Sets, setSchema{Name: set.Name, Encoding: setfeatures.Fit(g, set)})
	}
	for _, r := range g.Relations() {
		from, to := placeOfSet(g, r.From), placeOfSet(g, r.To)
		s.Channels = append(s.Channels, channel{Relation: r.Name, From: from, To: to, Undirected: !r.Directed})
		if r.Directed {
			s.Channels = append(s.Channels, channel{Relation: r.Name, From: to, To: from, Inverse: true})
		}
	}
	return s, nil
}

func placeOfSet(g *graph.Graph, name string) int {
	return slices.IndexFunc(g.NodeSets(), func(set graph.NodeSet) bool { return set.Name == name })
}

// labeledSet returns the place of the one set of a typed graph that has labelled nodes.
func labeledSet(g *graph.Graph) (int, error) {
	var names []string
	for _, set := range g.NodeSets() {
		if slices.ContainsFunc(set.Nodes, func(v int32) bool { return g.Label(int(v)) != graph.Unlabeled }) {
			names = append(names, set.Name)
		}
	}
	switch len(names) {
	case 0:
		return 0, errNoLabels
	case 1:
		return placeOfSet(g, names[0]), nil
	}
	return 0, fmt.Errorf("the labels must be on one node set, and are on %s", prose.Joined(names))
}

// into returns the channels that lead into a set.
func (s *schema) into(set int) (channels []int) {
	for i, c := range s.Channels {
		if c.To == set {
			channels = append(channels, i)
		}
	}
	return channels
}

// within returns the sets from which a message can reach the labelled one in so many hops or fewer.
func (s *schema) within(hops int) []int {
	sets := []int{s.Labeled}
	for range hops {
		for _, set := range sets {
			for _, c := range s.into(set) {
				if from := s.Channels[c].From; !slices.Contains(sets, from) {
					sets = append(sets, from)
				}
			}
		}
	}
	return sets
}

// A source says where a set's features come from, and how many they are.
type source struct {
	set, width int
	lenders    []int // Channels. If there are some, the features are the means along them, side by side.
	degrees    bool  // Whether they are ln(1 + degree) for each channel into the set.
}

// sources returns one for each set, each after those that it borrows from. A set without features of its own
// borrows from the nearest that have some. One that no features can reach has its degrees.
func (s *schema) sources() (sources []source) {
	widths := make([]int, len(s.Sets))
	for set := range s.Sets {
		if width := s.Sets[set].Encoding.Width(); width > 0 {
			sources = append(sources, source{set: set, width: width})
		}
	}
	for settled := 0; settled < len(sources); {
		for _, from := range sources[settled:] {
			widths[from.set] = from.width
		}
		settled = len(sources)
		for set := range s.Sets {
			borrowed := source{set: set}
			for _, c := range s.into(set) {
				if width := widths[s.Channels[c].From]; width > 0 && widths[set] == 0 {
					borrowed.width, borrowed.lenders = borrowed.width+width, append(borrowed.lenders, c)
				}
			}
			if borrowed.width > 0 {
				sources = append(sources, borrowed)
			}
		}
	}
	for set, width := range widths {
		if width == 0 {
			sources = append(sources, source{set: set, width: max(1, len(s.into(set))), degrees: true})
		}
	}
	return sources
}

// width returns the number of a set's features, once the scalings are fitted.
func (s *schema) width(set int) int { return len(s.Sets[set].Unit) }

// layout holds all of the schema that a program depends on.
func (s *schema) layout() string {
	var widths, ends []int
	for set := range s.Sets {
		widths = append(widths, s.width(set))
	}
	for _, c := range s.Channels {
		ends = append(ends, c.From, c.To)
	}
	return fmt.Sprint(s.Labeled, widths, ends)
}

// valid reports whether training could have left a schema, such as one from a file.
func (s *schema) valid() bool {
	isSet := func(set int) bool { return 0 <= set && set < len(s.Sets) }
	dangles := func(c channel) bool { return !isSet(c.From) || !isSet(c.To) }
	if !isSet(s.Labeled) || slices.ContainsFunc(s.Channels, dangles) {
		return false
	}
	for _, from := range s.sources() {
		set := s.Sets[from.set]
		encoded := set.Encoding.Own == 0 || set.Encoding.Own > 0 && set.Encoding.Columns == nil
		if !encoded || len(set.Unit) != from.width || len(set.Shift) != from.width || slices.Contains(set.Unit, 0) {
			return false
		}
	}
	return true
}

// match returns g's relation for each channel, and its node set for each of the schema's. They go by name, unless
// both have only one relation, whose name and those of its ends are often just those of a file and its columns.
func (s *schema) match(g *graph.Graph) (relations []graph.Relation, sets []graph.NodeSet, err error) {
	if !g.Typed() {
		return nil, nil, fmt.Errorf("the model was trained on a typed graph, and %s is plain. "+
			"Load it from a schema, or with --directed, --time or --two-mode", g.Name())
	}
	names := make([]string, len(s.Sets))
	for set := range names {
		names[set] = s.Sets[set].Name
	}
	alone := len(g.Relations()) == 1 &&
		!slices.ContainsFunc(s.Channels, func(c channel) bool { return c.Relation != s.Channels[0].Relation })
	for _, c := range s.Channels {
		r := g.Relations()[0]
		if !alone {
			if r, err = g.Relation(c.Relation); err != nil {
				return nil, nil, fmt.Errorf("the model needs the relations that it was trained on: %w", err)
			}
		}
		from, to := c.From, c.To
		if c.Inverse {
			from, to = to, from
		}
		swapped := r.TwoMode() && r.From == names[to] && r.To == names[from]
		if len(s.Sets) == 1 || alone && !swapped {
			names[from], names[to] = r.From, r.To
		}
		if r.From != names[from] || r.To != names[to] || r.Directed == c.Undirected || r.TwoMode() != (from != to) {
			return nil, nil, fmt.Errorf("the relation %s has other ends or another direction than in training",
				prose.Quote(r.Name))
		}
		relations = append(relations, r)
	}
	sets = make([]graph.NodeSet, len(names))
	for set, name := range names {
		if sets[set], err = g.NodeSet(name); err != nil {
			return nil, nil, fmt.Errorf("the model needs the node sets that it was trained on: %w", err)
		}
	}
	return relations, sets, checkWeights(relations)
}
