package graphio

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// bytesPerWeightedEdge is about the most memory that an edge takes between its line and the graph.
const bytesPerWeightedEdge = 96

func (o Options) weightName() string { return cmp.Or(o.Weight, "weight") }

// findWeight picks the column called weight or, if the columns have no names, numbers after the ends that are no times.
func (r *tableReader) findWeight(rows []record, columns []*profile, options Options) error {
	names := make([]string, len(r.header))
	for i, name := range r.header {
		names[i] = withoutNeo4jType(name)
	}
	unnamed := r.header == nil || isDefaultHeader(filter(r.header, isFilled))
	next := r.ends[1] + 1
	hasDict := func(row record) bool { return slices.ContainsFunc(row.fields, isDict) }
	switch {
	case options.Weight == "none":
	case r.header == nil && r.width == 2 && slices.ContainsFunc(rows, hasDict):
		r.weightKey = options.weightName()
	case options.Weight != "" || !unnamed:
		r.files.Weight = max(findColumn(r.header, options.weightName()),
			findNameOrNumber(names, r.width, options.weightName()))
		if r.files.Weight < 0 && options.Weight != "" {
			return prose.Unknown("column", options.Weight, r.header)
		}
	case r.header == nil && columns[r.ends[0]].name != "": // A comment names them.
		r.files.Weight = slices.IndexFunc(columns, func(p *profile) bool { return normalName(p.name) == "weight" })
	case next == r.ends[0]+2 && next < len(columns) && holdsWeights(columns[next]) &&
		options.Time != strconv.Itoa(next+1):
		r.files.Weight = next
		r.note("Took column %d as the edges' weights.", next+1)
	}
	if !options.keepsRows() {
		r.noteIgnoredColumns()
	}
	if slices.Contains(r.header, simulationMark) {
		r.origin = markedSimulation
	}
	return nil
}

func holdsWeights(p *profile) bool {
	return slices.ContainsFunc(p.sample, isNumber) && p.content() != likeUnixTimes
}

func (r *tableReader) noteIgnoredColumns() {
	var ignored []string
	count := 0
	for i := range r.width {
		name := "number " + strconv.Itoa(i+1)
		switch {
		case i == r.ends[0] || i == r.ends[1] || i == r.files.Weight:
			continue
		case i >= len(r.header) || r.header[i] == "":
		case r.header[i] == simulationMark:
			continue
		default:
			name = prose.Quote(r.header[i])
		}
		count++
		if count <= 12 {
			ignored = append(ignored, name)
		}
	}
	if count > len(ignored) {
		ignored = append(ignored, "and others")
	}
	if r.ignoresSome = count > 0; r.ignoresSome {
		r.note("Ignored %s of the edges: %s.", prose.Count(count, "column"), strings.Join(ignored, ", "))
	}
}

func isDict(field string) bool { return field == "{}" || strings.HasPrefix(field, "{'") }

// dictValue returns the value under a key in the attributes that NetworkX writes after an edge, or "".
func dictValue(line, key string) string {
	_, value, _ := strings.Cut(line, "'"+key+"': ")
	if end := strings.IndexAny(value, ",}"); end >= 0 {
		value = value[:end]
	}
	if _, inside, found := strings.Cut(value, "("); found { // NumPy 2 writes np.float64(0.5).
		return strings.TrimSuffix(inside, ")")
	}
	return value
}

// setWeights takes each edge's weight from a column, and gives 1 to an edge that has none.
func (d *draft) setWeights(c rawColumn, decimal string) error {
	column, bad := c.Column, c.checkStored()
	if column.Kind != table.Integer && column.Kind != table.Real {
		c = c.asText()
		for row, cell := range c.cells {
			if isMissingMark(cell) {
				c.cells[row] = ""
			}
		}
		column, _, bad = c.reals(decimal)
	}
	if bad != nil {
		return fmt.Errorf("%s: the weight %w (the option weight set to none ignores weights)", c.where(bad.row), bad)
	}
	d.weights = make([]float64, len(d.edges))
	missing := 0
	for i := range d.weights {
		weight, ok := column.Number(i)
		if !ok {
			weight = 1
			missing++
		}
		d.weights[i] = weight
	}
	d.noteCount("Gave weight 1 to %s without one.", missing, "edge")
	return nil
}
