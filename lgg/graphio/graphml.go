package graphio

import (
	"bufio"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// readGraphML reads one GraphML graph, with its nodes' data as the node table.
func readGraphML(ctx context.Context, in input, options Options) (*draft, error) {
	r := &graphMLReader{attributed: newAttributed(options), keys: map[string]graphMLKey{}}
	if err := walkXML(ctx, in.text, "graphml", r.visit); err != nil {
		return nil, err
	}
	if r.graphs == 0 {
		return nil, errors.New("it has no <graph> element")
	}
	d, err := r.finish()
	if err == nil && d.schema != nil {
		d.restoreIDColumn()
	}
	return d, err
}

// restoreIDColumn puts back in its place the column of ids that writeGraphML leaves out.
func (d *draft) restoreIDColumn() {
	at := len(d.columns)
	for _, c := range slices.Backward(d.schema.Columns) {
		if i := slices.Index(columnNames(d.columns), c.Name); i >= 0 {
			at = i
		} else if c.Name == d.schema.ID {
			d.columns = slices.Insert(d.columns, at, textColumn(c.Name, d.ids))
		}
	}
}

type graphMLReader struct {
	*attributed
	keys          map[string]graphMLKey
	defaultWeight string
}

type graphMLKey struct {
	ID      string `xml:"id,attr"`
	For     string `xml:"for,attr"`
	Name    string `xml:"attr.name,attr"` // Empty for the graphics of yEd.
	Type    string `xml:"attr.type,attr"`
	Default string `xml:"default"`
	column  int
}

// A graphMLItem is a node or an edge.
type graphMLItem struct {
	Data []struct {
		Key  string `xml:"key,attr"`
		Text string `xml:",chardata"`
	} `xml:"data"`
	Graph *struct{} `xml:"graph"`
}

func (r *graphMLReader) visit(e element) error {
	switch e.Name.Local {
	case "key":
		return r.readKey(e)
	case "graph":
		r.directed = e.attribute("edgedefault") == "directed"
		return r.startGraph()
	case "data":
		var text string
		if err := e.decode(&text); err != nil || r.keys[e.attribute("key")].Name != schemaKey {
			return err
		}
		s, err := parseSchema(text)
		r.setSchema(s)
		return err
	case "node", "edge":
		return r.readItem(e)
	case "hyperedge":
		return errors.New("lgg cannot hold a hyperedge")
	}
	return nil
}

func (r *graphMLReader) readKey(e element) error {
	key := graphMLKey{column: -1}
	if err := e.decode(&key); err != nil {
		return err
	}
	if key.Type != "" {
		key.Name = cmp.Or(key.Name, key.ID)
	}
	if key.Name != "" && (key.For == "node" || key.For == "all" || key.For == "") {
		key.column = r.declareColumn(key.Name, key.Type)
		r.defaults[key.column] = key.Default
	}
	if key.For == "edge" && key.Default != "" && r.isWeight(key.Name) {
		r.defaultWeight = key.Default
	}
	r.keys[key.ID] = key
	return nil
}

func (r *graphMLReader) readItem(e element) error {
	var item graphMLItem
	if err := e.decode(&item); err != nil {
		return err
	}
	if item.Graph != nil {
		return errors.New("a graph is nested here, and lgg works on one; ungroup its nodes")
	}
	if e.Name.Local == "edge" {
		weight := r.defaultWeight
		for _, data := range item.Data {
			if name := r.keys[data.Key].Name; name != "" && r.isWeight(name) {
				weight = data.Text
			}
		}
		r.directed = r.directed || e.attribute("directed") == "true"
		return r.declareEdge(e.attribute("source"), e.attribute("target"), weight)
	}
	v, err := r.declareNode(e.attribute("id"), e.line)
	for _, data := range item.Data {
		if key, declared := r.keys[data.Key]; !declared {
			r.set(v, r.declareColumn(cmp.Or(data.Key, "data"), ""), data.Text)
		} else if key.column >= 0 {
			r.set(v, key.column, data.Text)
		}
	}
	return err
}

var graphMLTypes = map[table.Kind]string{table.Integer: "long", table.Real: "double", table.Boolean: "boolean"}

func writeGraphML(w *bufio.Writer, g *graph.Graph) (err error) {
	write := func(format string, texts ...string) { // It does nothing after an error.
		escaped := make([]any, len(texts))
		for i := 0; i < len(texts) && err == nil; i++ {
			escaped[i], err = xmlText(texts[i])
		}
		if err == nil {
			_, err = fmt.Fprintf(w, format, escaped...)
		}
	}
	columns, s := flatten(g, withFeatures|withLabels)
	columns = table.Table{Columns: columns}.Without(s.ID).Columns // Each node has its id already.
	write(xml.Header + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">` + "\n")
	write(`<key id="schema" for="graph" attr.name="%s" attr.type="string"/>`+"\n", schemaKey)
	write(`<key id="weight" for="edge" attr.name="weight" attr.type="double"/>` + "\n")
	for i, c := range columns {
		typeName := cmp.Or(graphMLTypes[c.Kind], "string")
		write(`<key id="c%s" for="node" attr.name="%s" attr.type="%s"/>`+"\n", strconv.Itoa(i), c.Name, typeName)
	}
	write(`<graph edgedefault="undirected">`+"\n"+`<data key="schema">%s</data>`+"\n", toJSON(s))
	for v := range g.NumNodes() {
		write(`<node id="%s">`, g.ID(v))
		for i, c := range columns {
			if c.Has(v) {
				write(`<data key="c%s">%s</data>`, strconv.Itoa(i), portableCell(c, v))
			}
		}
		write("</node>\n")
	}
	for e, weight := range g.Edges() {
		write(`<edge source="%s" target="%s">`, g.ID(int(e.U)), g.ID(int(e.V)))
		if g.Weighted() {
			write(`<data key="weight">%s</data>`, strconv.FormatFloat(weight, 'g', -1, 64))
		}
		write("</edge>\n")
	}
	write("</graph>\n</graphml>\n")
	return err
}

// portableCell is a cell as typed formats spell it: a boolean is true or false.
func portableCell(c table.Column, v int) string {
	if c.Kind == table.Boolean {
		return strconv.FormatBool(c.Integers[v] == 1)
	}
	return c.Cell(v)
}
