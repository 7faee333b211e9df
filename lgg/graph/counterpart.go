package graph

import "slices"

// Counterpart returns which of a graph's parts of one kind, such as its edge lists, stands for a part of another
// graph, or -1. That part has the given name, and is one among so many of its kind. Parts match by name, unless each
// graph has only one: its name is often just its file's.
func Counterpart[T any](name string, among int, parts []T, nameOf func(T) string) int {
	if among == 1 && len(parts) == 1 {
		return 0
	}
	return slices.Index(namesOf(parts, nameOf), name)
}

// RelationLike is [Graph.Relation] for the [Counterpart] of another graph's relation, which is one among so many.
func (g *Graph) RelationLike(name string, among int) (Relation, error) {
	if i := Counterpart(name, among, g.relations, func(r Relation) string { return r.Name }); i >= 0 {
		return g.relations[i], nil
	}
	return g.Relation(name)
}

// NodeSetLike is [Graph.RelationLike] for a node set.
func (g *Graph) NodeSetLike(name string, among int) (NodeSet, error) {
	if i := Counterpart(name, among, g.sets, func(s NodeSet) string { return s.Name }); i >= 0 {
		return g.NodeSets()[i], nil
	}
	return g.NodeSet(name)
}
