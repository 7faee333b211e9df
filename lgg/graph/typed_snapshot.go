package graph

import (
	"fmt"
	"strconv"
)

// A typesHeader is what a snapshot holds of the node sets and relations apart from their arrays.
type typesHeader struct {
	Sets      []NodeSet  `json:",omitempty"`
	Relations []Relation `json:",omitempty"`
}

func (t *types) header() (h typesHeader) {
	for _, s := range t.sets {
		s.Nodes, s.Unlisted, s.Features.Data = nil, nil, nil
		s.Table = outline(s.Table)
		h.Sets = append(h.Sets, s)
	}
	for _, r := range t.relations {
		r.Edges = nil
		r.Table = outline(r.Table)
		r.Incomplete = Incomplete{Table: outline(r.Incomplete.Table)}
		h.Relations = append(h.Relations, r)
	}
	return h
}

// arrays are hashed by the digest, so the list may never change. A plain graph has none.
func (t *types) arrays() (arrays []array) {
	for i := range t.sets {
		s := &t.sets[i]
		arrays = append(arrays, plain(&s.Nodes), plain(&s.Unlisted), plain(&s.Features.Data))
		arrays = append(arrays, arraysOf(s.Table)...)
	}
	for i := range t.relations {
		r := &t.relations[i]
		arrays = append(arrays, plain(&r.Edges), plain(&r.Incomplete.Rows), plain(&r.Incomplete.Edges))
		arrays = append(arrays, arraysOf(r.Table)...)
		arrays = append(arrays, arraysOf(r.Incomplete.Table)...)
	}
	return arrays
}

// digestWords are what the digest takes in beside the arrays. They may never change either.
func (t *types) digestWords() (words []string) {
	for _, s := range t.sets {
		words = append(words, "set", s.Name, strconv.Itoa(s.Features.Cols), strconv.FormatBool(s.Public))
		words = append(words, s.Clock.digestWords()...)
		words = append(words, digestWordsOf(s.Table)...)
		words = append(words, s.Rules...)
	}
	for _, r := range t.relations {
		words = append(words, "relation", r.Name, r.From, r.To, r.Weight, fmt.Sprint(r.Directed, r.Link, r.Public))
		words = append(words, r.Clock.digestWords()...)
		words = append(words, digestWordsOf(r.Table)...)
		words = append(words, r.Rules...)
	}
	return words
}

func (c Clock) digestWords() []string { return []string{c.Column, fmt.Sprint(int64(c.Unit), c.Dated)} }
