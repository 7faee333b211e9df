package frame

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// The two ends of a relation's rows.
const atSource, atTarget = 0, 1

// Outgoing sums up the rows of a relation that leave each node, as "count" or "spent = sum(amount)" does. Without a
// name, its column is called out_count or the like. A row without a direction leaves both its ends. In a graph of one
// relation, its name may be empty. Time and space O(n + rows).
func Outgoing(relation, summary string) Statistic { return ofRowsAt(atSource, relation, summary) }

// Incoming is [Outgoing] for the rows that reach each node. The rows of a link are those of the table that has it,
// so Incoming("accounts.owner", "sum(balance)") adds up each customer's accounts.
func Incoming(relation, summary string) Statistic { return ofRowsAt(atTarget, relation, summary) }

// OutDegree is the column out_degree: how many different nodes a node's rows lead to, with itself if it has a loop.
func OutDegree(relation string) Statistic { return degreeAt(atSource, relation) }

// InDegree is the column in_degree: how many different nodes have a row that leads to a node.
func InDegree(relation string) Statistic { return degreeAt(atTarget, relation) }

var sidePrefixes = [2]string{"out_", "in_"}

func ofRowsAt(side int, relation, summary string) Statistic {
	name, expression := splitName(summary)
	if expression == summary {
		name = sidePrefixes[side] + name
	}
	return Statistic{name: name, compute: func(_ context.Context, f Frame) (column, error) {
		s, r, err := f.rowsAt(side, relation)
		if err != nil {
			return column{}, err
		}
		if r.Link {
			children := ofSet(r.From, f.graphs)
			children.rows = s.typed.links[atSource].nodes
			s.Frame = children
		}
		v, err := s.summarize(expression)
		return column{Column: v.Column, lineage: v.and(lineage{others: true})}, err
	}}
}

func degreeAt(side int, relation string) Statistic {
	return Statistic{name: sidePrefixes[side] + "degree", compute: func(_ context.Context, f Frame) (column, error) {
		s, _, err := f.rowsAt(side, relation)
		if err != nil {
			return column{}, err
		}
		others := s.typed.links[1-side].nodes
		degrees, lastMet := make([]int, f.records), slices.Repeat([]int{-1}, f.records)
		for u, places := range s.groups {
			for _, place := range places {
				v := others[s.rows[place]]
				degrees[u] += int(truth(lastMet[v] != u))
				lastMet[v] = u
			}
		}
		return column{Column: integers(degrees), lineage: lineage{others: true}}, nil
	}}
}

// rowsAt returns a relation's rows, with a group for each of f's records: those that have it at one side.
func (f Frame) rowsAt(side int, relation string) (s scope, r graph.Relation, err error) {
	if err := f.checkNodes("a statistic"); err != nil {
		return s, r, err
	}
	if r, err = f.graphs[0].Relation(relation); err != nil {
		return s, r, err
	}
	if set := []string{r.From, r.To}[side]; f.typed.set != "" && set != f.typed.set {
		return s, r, fmt.Errorf("the rows of %s %s %s, and the frame is of %s",
			prose.Quote(r.Name), []string{"leave", "reach"}[side], set, f.typed.set)
	}
	s = scope{Frame: ofRelation(r.Name, f.graphs), grouped: true, groups: make([][]int, f.records)}
	if s.err != nil {
		return s, r, s.err
	}
	here, there := s.typed.links[side].nodes, s.typed.links[1-side].nodes
	if !r.Directed { // Both arcs count, but a loop only once.
		s.rows = slices.DeleteFunc(table.AllRows(s.records), func(arc int) bool {
			return arc%2 == 1 && here[arc] == there[arc]
		})
	}
	for place, record := range s.rows {
		s.groups[here[record]] = append(s.groups[here[record]], place)
	}
	return s, r, nil
}
