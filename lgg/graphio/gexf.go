package graphio

import (
	"cmp"
	"context"
	"errors"
)

// readGEXF reads Gephi's format, of any version, with its nodes' labels and
// attributes as the node table. Positions, colours and times are ignored.
func readGEXF(ctx context.Context, in input, options Options) (*draft, error) {
	r := &gexfReader{newAttributed(options), map[string]int{}, map[string]string{}}
	if err := walkXML(ctx, in.text, "gexf", r.visit); err != nil {
		return nil, err
	}
	return r.finish()
}

type gexfReader struct {
	*attributed
	nodeKeys map[string]int    // The column of each attribute's id.
	edgeKeys map[string]string // The title of each.
}

// A gexfItem is a node or an edge.
type gexfItem struct {
	Values []struct {
		For   string `xml:"for,attr"`
		ID    string `xml:"id,attr"` // In place of For, before version 1.1.
		Value string `xml:"value,attr"`
	} `xml:"attvalues>attvalue"`
	Nested *struct{} `xml:"nodes"`
}

func (r *gexfReader) visit(e element) error {
	switch e.Name.Local {
	case "graph":
		r.directed = e.attribute("defaultedgetype") == "directed"
		if e.attribute("mode") == "dynamic" {
			r.note("The graph changes over time; this is all of it, with each attribute's last value.")
		}
	case "attributes":
		return r.readAttributes(e)
	case "node", "edge":
		var item gexfItem
		if err := e.decode(&item); err != nil {
			return err
		}
		if item.Nested != nil {
			return errors.New("nodes are nested here; ungroup them")
		}
		if e.Name.Local == "node" {
			return r.readNode(e, item)
		}
		return r.readEdge(e, item)
	}
	return nil
}

func (r *gexfReader) readAttributes(e element) error {
	var declared struct {
		Attributes []struct {
			ID      string `xml:"id,attr"`
			Title   string `xml:"title,attr"`
			Type    string `xml:"type,attr"`
			Default string `xml:"default"`
		} `xml:"attribute"`
	}
	err := e.decode(&declared)
	for _, a := range declared.Attributes {
		title := cmp.Or(a.Title, a.ID, "attribute")
		if e.attribute("class") == "edge" {
			r.edgeKeys[a.ID] = title
		} else {
			r.nodeKeys[a.ID] = r.declareColumn(title, a.Type)
			r.defaults[r.nodeKeys[a.ID]] = a.Default
		}
	}
	return err
}

func (r *gexfReader) readNode(e element, item gexfItem) error {
	v, err := r.declareNode(e.attribute("id"), e.line)
	if label := e.attribute("label"); label != "" {
		r.set(v, r.declareColumn("label", "string"), label)
	}
	for _, value := range item.Values {
		key := cmp.Or(value.For, value.ID, "attribute")
		column, declared := r.nodeKeys[key]
		if !declared {
			column = r.declareColumn(key, "")
		}
		r.set(v, column, value.Value)
	}
	return err
}

func (r *gexfReader) readEdge(e element, item gexfItem) error {
	weight := ""
	if own := e.attribute("weight"); own != "" && r.isWeight("weight") {
		weight = own
	}
	for _, value := range item.Values {
		if key := cmp.Or(value.For, value.ID); r.isWeight(cmp.Or(r.edgeKeys[key], key)) {
			weight = value.Value
		}
	}
	r.directed = r.directed || e.attribute("type") == "directed"
	return r.declareEdge(e.attribute("source"), e.attribute("target"), weight)
}
