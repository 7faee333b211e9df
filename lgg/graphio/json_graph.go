package graphio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// jsonOpening matches an object with a key, or an array of objects or of pairs. It leaves ids such as [[a]] alone.
const jsonOpening = `^\s*(\[\s*)?(\{\s*"[^"]*"\s*:)|^\s*(\[\s*){1,2}("[^"]*"|-?[\d.]+)\s*,` +
	`\s*("[^"]*"|-?[\d.]+)\s*(,|\]\s*(,\s*\[|\]|\n\s*\[))`

// readJSON reads a graph from JSON or JSON Lines: nodes and edges as NetworkX, D3, graphology,
// Cytoscape.js and Neo4j write them, a table of edges as pandas does, each node's neighbours, or Wiki-CS.
//
// The edges become a table like any other, whose weights are its weight or else its value. The nodes'
// values become the node table, with JSON's types; a list of numbers gives a column for each.
func readJSON(ctx context.Context, in input, options Options) (*draft, error) {
	if isSDVText(in.text) {
		return readSchema(ctx, in, options)
	}
	text := &jsonText{ctx: ctx, text: in.text}
	r := &jsonReader{options: options, edges: jsonTable{ofEdges: true, lists: map[string]bool{}}}
	start := text.skipBlanks(0)
	if start == len(in.text) {
		return nil, errors.New("the file holds no edges")
	}
	if err := text.checkMemory(); err != nil {
		return nil, err
	}
	var members []jsonMember
	end := text.scan(start, 0, func(key, value jsonValue) bool {
		if key.exists() {
			members = append(members, jsonMember{key.text(), value})
		}
		return true
	})
	if text.err != nil {
		return nil, text.err
	}
	isSequence := text.skipBlanks(end) < len(in.text)
	if !isSequence && isWikiCS(members) {
		return readWikiCS(ctx, in, options)
	}
	var err error
	switch first := (jsonValue{text, start, end}); {
	case isSequence:
		err = r.readList(text.values(start), false)
	case first.kind() == jsonArray:
		err = r.readList(first.items(), false)
	default:
		const maxWrappers = 3
		err = r.readObject(members, maxWrappers)
	}
	if text.err != nil { // Any other error may follow from this one.
		return nil, text.err
	} else if err != nil {
		return nil, err
	}
	return r.finish(ctx, in.file)
}

// bytesPerJSONValue is about the most memory that a value takes between the text and the graph.
const bytesPerJSONValue = 100

func (t *jsonText) checkMemory() error {
	values := strings.Count(t.text, ",") + strings.Count(t.text, "}")
	return sys.CheckMemory("reading its values", bytesPerJSONValue*float64(values))
}

type jsonReader struct {
	options      Options
	nodes, edges jsonTable
	directed     bool
	ignored      []string     // The keys of other lists beside the nodes and the edges.
	fields       []jsonMember // Of the latest record.

	// NetworkX wrote the file, with numbers as ends. Its ids are then numbers too, or else the ends are positions.
	numberedByNetworkX bool
}

// isWikiCS recognises links that list each node's neighbours: they come with features or labels, or are not all pairs.
func isWikiCS(members []jsonMember) bool {
	links := findMember(members, "links")
	if links.kind() != jsonArray || links.first().kind() != jsonArray || findMember(members, jsonNodeKeys...).exists() {
		return false
	}
	if findMember(members, "features", "labels", "train_masks").exists() {
		return true
	}
	width := len(links.first().appendMembers(nil))
	for list := range links.items() {
		if width < 2 || len(list.appendMembers(nil)) != width {
			return true
		}
	}
	return false
}

// idOption returns the key of the nodes' ids, unless the option is for a node table in another file.
func (r *jsonReader) idOption() string {
	if r.options.NodeTable != "" {
		return "id"
	}
	return cmp.Or(r.options.ID, "id")
}

func (r *jsonReader) finish(ctx context.Context, f file) (*draft, error) {
	if r.edges.rows == 0 && r.nodes.rows == 0 {
		return nil, errors.New("the file holds no edges")
	}
	d, err := r.edgeDraft(ctx, f)
	if err != nil {
		return nil, err
	}
	d.directed = r.directed
	d.noteNames("Ignored the lists under %s.", r.ignored)
	if r.nodes.rows == 0 {
		return d, nil
	}
	if d.isTwoMode() {
		return nil, errors.New("it lists its nodes as one set, so the option two-mode does not apply")
	}
	columns, err := r.nodes.layOut(ctx, r.nodes.rows, d)
	if err != nil {
		return nil, err
	}
	return d, r.joinNodes(d, columns)
}

// edgeDraft reads the edges as any table of them is read.
func (r *jsonReader) edgeDraft(ctx context.Context, f file) (*draft, error) {
	if r.edges.rows == 0 {
		return &draft{}, nil
	}
	columns, err := r.edges.layOut(ctx, r.edges.rows, &draft{})
	if err != nil {
		return nil, err
	} else if columns == nil {
		return nil, errJSONLayout
	}
	options := r.options
	if value := r.edges.named["value"]; value != nil && !value.hasWords() && len(columns) > 2 {
		if findColumn(columnNames(columns), "weight") < 0 && options.Source != "value" && options.Target != "value" {
			options.Weight = cmp.Or(options.Weight, "value")
		}
	}
	r.edges.attributeTable = attributeTable{} // The columns hold its values now.
	d, err := readEdgeTable(ctx, input{file: f, binary: true, stored: columns}, options)
	if err != nil {
		return nil, err
	}
	source, target := columns[d.files.Ends[0]].Name, columns[d.files.Ends[1]].Name
	if r.edges.lists[source] != r.edges.lists[target] && r.nodes.rows == 0 {
		return nil, fmt.Errorf("one of the ends %s and %s holds lists; give each edge a record, "+
			"or each node an id and its neighbors", prose.Quote(source), prose.Quote(target))
	}
	d.files = graph.Files{} // lgg writes no JSON in this one's likeness.
	return d, nil
}

// joinNodes gives a draft of edges the nodes in a table, in its order, and then any that only edges name.
func (r *jsonReader) joinNodes(d *draft, columns []rawColumn) error {
	at, byPosition, err := r.findIDs(d, columns)
	if err != nil {
		return err
	}
	listed := r.nodes.rows
	ids, rows := make([]string, listed), make(map[string]int32, listed)
	for row := range ids {
		ids[row] = strconv.Itoa(row)
		if at >= 0 {
			ids[row] = strings.Clone(columns[at].cells[row]) // The clone lets go of the file.
		}
		rows[ids[row]] = int32(row)
	}
	to := make([]int32, d.n)
	for v := range to {
		row, found := rows[d.id(v)]
		if byPosition {
			row, found = plainNumber(d.id(v))
		}
		if !found {
			row = int32(len(ids))
			ids = append(ids, d.id(v))
		}
		to[v] = row
	}
	for i, e := range d.edges {
		d.edges[i] = graph.Edge{U: to[e.U], V: to[e.V]}
	}
	d.n, d.ids, d.source = len(ids), ids, graph.Declared
	for i, c := range columns {
		// NetworkX's cytoscape_data repeats the id as the value.
		if i != at && (c.Name != "value" || !slices.Equal(c.cells, ids[:listed])) {
			c.cells = append(c.cells, make([]string, d.n-listed)...)
			d.columns = append(d.columns, c)
		}
	}
	if d.n > listed {
		d.noteUndeclared(listed, true)
	}
	if byPosition && at >= 0 {
		d.note("Took the edges' ends as positions in the list of nodes, counted from 0.")
	}
	return nil
}

// findIDs returns the column of the nodes' ids, or -1, and whether the edges give the nodes' positions
// instead, as in D3 and NetworkX 1. The ids are in a column with a usual name that holds every end. Failing
// that the ends are positions, or in any other column that holds them all, or in part in one with a usual name.
func (r *jsonReader) findIDs(d *draft, columns []rawColumn) (at int, byPosition bool, err error) {
	usual, err := r.idCandidates(columns)
	if err != nil {
		return 0, false, err
	}
	ends, arePositions := make(map[string]bool, d.n), true
	for v := range d.n {
		ends[d.id(v)] = true
		position, ok := plainNumber(d.id(v))
		arePositions = arePositions && ok && int(position) < r.nodes.rows
	}
	matches := func(i int) int { return countEnds(columns[i].cells, ends) }
	isKey := func(i int) bool { return checkKey(columns[i]) == nil }
	holdsAll := func(i int) bool { return matches(i) == d.n && isKey(i) }
	hasID := len(usual) > 0 && columns[usual[0]].Name == "id"
	isOfNetworkX1 := r.numberedByNetworkX && arePositions && hasID && columns[usual[0]].isString
	if i := slices.IndexFunc(usual, holdsAll); i >= 0 && !isOfNetworkX1 {
		return usual[i], false, nil
	}
	isFaulty := hasID && !isKey(usual[0]) && matches(usual[0]) > 0
	if arePositions && !isFaulty {
		if i := slices.IndexFunc(usual, isKey); i >= 0 {
			return usual[i], true, nil
		}
		return -1, true, nil
	}
	if i := slices.IndexFunc(countTo[int](len(columns)), holdsAll); i >= 0 && !isFaulty {
		return i, false, nil
	}
	if i := slices.IndexFunc(usual, func(i int) bool { return matches(i) > 0 }); i >= 0 {
		return usual[i], false, inFile("its nodes", checkKey(columns[usual[i]]))
	}
	return 0, false, fmt.Errorf("the edges name nodes such as %s, which are neither among the nodes' ids "+
		"nor their positions from 0; the option id names the key of the ids", prose.Quote(d.id(d.n-1)))
}

// idCandidates returns the columns whose names suggest ids, best first.
func (r *jsonReader) idCandidates(columns []rawColumn) (candidates []int, err error) {
	names := columnNames(columns)
	if option := r.idOption(); option != "id" {
		if i := findColumn(names, option); i >= 0 {
			return []int{i}, nil
		}
		return nil, prose.Unknown("column", option, names)
	}
	for _, name := range slices.Concat([]string{"id", "key"}, idNames, []string{"label"}) {
		if i := findColumn(names, name); i >= 0 && !slices.Contains(candidates, i) {
			candidates = append(candidates, i)
		}
	}
	for i, name := range names {
		if strings.HasSuffix(normalName(name), "id") {
			candidates = append(candidates, i)
		}
	}
	return candidates, nil
}

// countEnds returns how many cells are ends of edges.
func countEnds(cells []string, ends map[string]bool) (count int) {
	for _, cell := range cells {
		if ends[cell] {
			count++
		}
	}
	return count
}
