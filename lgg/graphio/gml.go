package graphio

import (
	"context"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// readGML reads the Graph Modelling Language. Nodes go by their labels if all
// have distinct ones, as in NetworkX, and their other plain values are the node
// table. An edge's weight is its weight or value.
func readGML(ctx context.Context, in input, options Options) (*draft, error) {
	r := &gmlReader{newAttributed(options), in.text, 1}
	err := r.eachPair(0, func(key string, value gmlToken) error {
		if key != "graph" || !value.opens() {
			return r.skip(value)
		}
		if err := r.startGraph(r.line); err != nil {
			return err
		}
		return r.eachPair(r.line, func(key string, value gmlToken) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return r.readMember(key, value)
		})
	})
	if err != nil {
		return nil, err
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

func unclosedError(line int) error {
	return fmt.Errorf("line %d: this [ is never closed, so the file is %w", line, ErrDamaged)
}

type gmlReader struct {
	*attributed
	rest string
	line int
}

type gmlToken struct {
	text   string
	quoted bool
}

func (t gmlToken) opens() bool  { return t == gmlToken{text: "["} }
func (t gmlToken) closes() bool { return t == gmlToken{text: "]"} }
func (t gmlToken) ends() bool   { return t == gmlToken{} }

// next returns a bracket, a word, a string or, at the end, the zero token.
func (r *gmlReader) next() (gmlToken, error) {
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
		case r.rest == "":
			return gmlToken{}, nil
		case r.rest[0] == '#':
			take(until("\n"))
		case r.rest[0] == '"':
			length := strings.IndexByte(r.rest[1:], '"')
			if length < 0 {
				return gmlToken{}, fmt.Errorf("line %d: a quotation mark is never closed", r.line)
			}
			return gmlToken{html.UnescapeString(take(length + 2)[1 : length+1]), true}, nil
		default:
			return gmlToken{text: take(max(1, until(" \t\r\n[]\"")))}, nil
		}
	}
}

// eachPair visits the keys and values of the list that was opened on a line, or for 0 of the file.
func (r *gmlReader) eachPair(opened int, visit func(key string, value gmlToken) error) error {
	for {
		key, err := r.next()
		if err != nil || opened == 0 && key.ends() || opened > 0 && key.closes() {
			return err
		}
		value, err := r.next()
		switch {
		case err != nil:
			return err
		case value.ends() && opened > 0:
			return unclosedError(opened)
		case key.quoted || key.opens() || key.closes() || value.closes() || value.ends():
			return fmt.Errorf("line %d: %s should be a key, followed by its value", r.line, prose.Quote(key.text))
		}
		if err := visit(key.text, value); err != nil {
			return err
		}
	}
}

// skip passes over the rest of a value, however deep.
func (r *gmlReader) skip(value gmlToken) (err error) {
	for depth, opened := 0, r.line; err == nil; value, err = r.next() {
		switch {
		case value.ends():
			return unclosedError(opened)
		case value.opens():
			depth++
		case value.closes():
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return err
}

func (r *gmlReader) readMember(kind string, value gmlToken) error {
	if kind != "node" && kind != "edge" || !value.opens() {
		r.directed = r.directed || kind == "directed" && value.text == "1"
		return r.skip(value)
	}
	var keys []string
	values := map[string]gmlToken{}
	line := r.line
	err := r.eachPair(line, func(key string, value gmlToken) error {
		if _, seen := values[key]; !seen && !value.opens() {
			keys = append(keys, key)
			values[key] = value
		}
		return r.skip(value)
	})
	if err != nil {
		return err
	}
	if kind == "edge" {
		weight := ""
		for _, key := range keys {
			if key != "source" && key != "target" && key != "id" && r.isWeight(key, "weight", "value") {
				weight = values[key].text
			}
		}
		return r.declareEdge(values["source"].text, values["target"].text, weight, line)
	}
	v, err := r.declareNode(values["id"].text, line)
	for _, key := range keys {
		typeName := ""
		if values[key].quoted {
			typeName = "string"
		}
		if key != "id" {
			r.set(v, r.declareColumn(key, typeName), values[key].text)
		}
	}
	return err
}
