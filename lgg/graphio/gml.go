package graphio

import (
	"context"
	"errors"
	"fmt"
	"html"
	"iter"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// readGML reads the Graph Modelling Language. Nodes go by their labels if all
// have distinct ones, as in NetworkX, and their other plain values are the node
// table. An edge's weight is its weight or value.
func readGML(ctx context.Context, in input, options Options) (*draft, error) {
	r := &gmlReader{attributed: newAttributed(options), rest: in.text, line: 1}
	for key, value := range r.pairs(0) {
		if key != "graph" || !value.opens() {
			r.skip(value)
			continue
		}
		r.fail(r.line, r.startGraph())
		for key, value := range r.pairs(r.line) {
			r.readMember(key, value)
			r.fail(r.line, ctx.Err())
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	if r.graphs == 0 {
		return nil, errors.New("it has no graph [ … ]")
	}
	d, err := r.finish()
	if i, labelled := r.positions["label"]; err == nil && labelled {
		labels := d.columns[i].cells
		d.columns = slices.Delete(d.columns, i, i+1)
		d.nameNodes(labels)
	}
	return d, err
}

var errUnclosed = fmt.Errorf("this [ is never closed, so the file is %w", ErrDamaged)

type gmlReader struct {
	*attributed
	rest string
	line int
	err  error // The first, after which there are no more tokens.
}

func (r *gmlReader) fail(line int, err error) {
	if r.err == nil && err != nil {
		r.err = fmt.Errorf("line %d: %w", line, err)
	}
}

type gmlToken struct {
	text   string
	quoted bool
}

func (t gmlToken) opens() bool  { return t == gmlToken{text: "["} }
func (t gmlToken) closes() bool { return t == gmlToken{text: "]"} }
func (t gmlToken) ends() bool   { return t == gmlToken{} }

// next returns a bracket, a word, a string or, at the end, the zero token.
func (r *gmlReader) next() gmlToken {
	take := func(length int) string {
		taken := r.rest[:length]
		r.rest = r.rest[length:]
		r.line += strings.Count(taken, "\n")
		return taken
	}
	until := func(stops string) int { // The length of the rest, if there is no stop.
		return int(min(uint(strings.IndexAny(r.rest, stops)), uint(len(r.rest))))
	}
	for {
		take(len(r.rest) - len(strings.TrimLeft(r.rest, " \t\r\n")))
		switch {
		case r.rest == "" || r.err != nil:
			return gmlToken{}
		case r.rest[0] == '#':
			take(until("\n"))
		case r.rest[0] == '"':
			if length := strings.IndexByte(r.rest[1:], '"'); length >= 0 {
				return gmlToken{html.UnescapeString(take(length + 2)[1 : length+1]), true}
			}
			r.fail(r.line, errors.New("a quotation mark is never closed"))
		default:
			return gmlToken{text: take(max(1, until(" \t\r\n[]\"")))}
		}
	}
}

// pairs yields the keys and values of the list that was opened on a line, or for 0 of the file.
func (r *gmlReader) pairs(opened int) iter.Seq2[string, gmlToken] {
	return func(yield func(string, gmlToken) bool) {
		for {
			key := r.next()
			if opened == 0 && key.ends() || opened > 0 && key.closes() {
				return
			}
			value := r.next()
			if value.ends() && opened > 0 {
				r.fail(opened, errUnclosed)
			} else if key.quoted || key.opens() || key.closes() || value.closes() || value.ends() {
				r.fail(r.line, fmt.Errorf("%s should be a key, followed by its value", prose.Quote(key.text)))
			}
			if r.err != nil || !yield(key.text, value) {
				return
			}
		}
	}
}

// skip passes over the rest of a value, however deep.
func (r *gmlReader) skip(value gmlToken) {
	for depth, opened := 0, r.line; r.err == nil; value = r.next() {
		switch {
		case value.ends():
			r.fail(opened, errUnclosed)
		case value.opens():
			depth++
		case value.closes():
			depth--
		}
		if depth == 0 {
			return
		}
	}
}

func (r *gmlReader) readMember(kind string, value gmlToken) {
	if kind != "node" && kind != "edge" || !value.opens() {
		r.directed = r.directed || kind == "directed" && value.text == "1"
		r.skip(value)
		return
	}
	var keys []string
	values := map[string]gmlToken{}
	line := r.line
	for key, value := range r.pairs(line) {
		if _, seen := values[key]; !seen && !value.opens() {
			keys = append(keys, key)
			values[key] = value
		}
		r.skip(value)
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == "id" })
	if kind == "edge" {
		weight := ""
		for _, key := range keys {
			if key != "source" && key != "target" && r.isWeight(key, "value") {
				weight = values[key].text
			}
		}
		r.fail(line, r.declareEdge(values["source"].text, values["target"].text, weight))
		return
	}
	v, err := r.declareNode(values["id"].text, line)
	r.fail(line, err)
	for _, key := range keys {
		typeName := ""
		if values[key].quoted {
			typeName = "string"
		}
		r.set(v, r.declareColumn(key, typeName), values[key].text)
	}
}
