package graphio

import (
	"bufio"
	"cmp"
	"context"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/lgg-go/lggbench/lgg/table"
)

func writeParquet(ctx context.Context, w *bufio.Writer, columns []table.Column) error {
	group, values := orderedGroup{Group: parquet.Group{}}, make([]func(row int) parquet.Value, len(columns))
	for i, c := range columns {
		var node parquet.Node
		node, values[i] = parquetColumn(c)
		group.Group[c.Name] = parquet.Optional(node)
		group.fields = append(group.fields, parquet.Group{c.Name: group.Group[c.Name]}.Fields()[0])
	}
	out := parquet.NewWriter(w, parquet.NewSchema("table", group), parquet.Compression(&parquet.Snappy))
	rows := []parquet.Row{make(parquet.Row, len(columns))}
	for row := range columns[0].Len() {
		for i, c := range columns {
			if rows[0][i] = parquet.NullValue().Level(0, 0, i); c.Has(row) {
				rows[0][i] = values[i](row).Level(0, 1, i)
			}
		}
		if _, err := out.WriteRows(rows); err != nil || ctx.Err() != nil { // Nothing reaches w before the end.
			return cmp.Or(err, ctx.Err())
		}
	}
	return out.Close()
}

// An orderedGroup keeps its fields in our order, where a Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func parquetColumn(c table.Column) (parquet.Node, func(row int) parquet.Value) {
	const day = microsecondsPerDay
	integer := func(row int) parquet.Value { return parquet.Int64Value(c.Integers[row]) }
	switch c.Kind {
	case table.Integer:
		return parquet.Int(64), integer
	case table.Real:
		return parquet.Leaf(parquet.DoubleType), func(row int) parquet.Value { return parquet.DoubleValue(c.Reals[row]) }
	case table.Boolean:
		return parquet.Leaf(parquet.BooleanType), func(row int) parquet.Value { return parquet.BooleanValue(c.Integers[row] == 1) }
	case table.Date:
		if strings.Contains(c.Layout, ":") || !all(c.Integers, func(t int64) bool { return t%day == 0 }) {
			return parquet.TimestampAdjusted(parquet.Microsecond, strings.Contains(c.Layout, "07:00")), integer
		}
		return parquet.Date(), func(row int) parquet.Value { return parquet.Int32Value(int32(c.Integers[row] / day)) }
	default:
		return parquet.Encoded(parquet.String(), &parquet.RLEDictionary), func(row int) parquet.Value { return parquet.ByteArrayValue([]byte(c.Cell(row))) }
	}
}
