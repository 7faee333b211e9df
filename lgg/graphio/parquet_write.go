package graphio

import (
	"bufio"
	"context"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/lgg-go/lggbench/lgg/table"
)

func writeParquet(ctx context.Context, w *bufio.Writer, columns []table.Column) error {
	group := orderedGroup{Group: parquet.Group{}}
	values := make([]func(row int) parquet.Value, len(columns))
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
			rows[0][i] = parquet.NullValue().Level(0, 0, i)
			if c.Has(row) {
				rows[0][i] = values[i](row).Level(0, 1, i)
			}
		}
		if _, err := out.WriteRows(rows); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil { // Nothing reaches w before the end.
			return err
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
	integer := func(row int) parquet.Value { return parquet.Int64Value(c.Integers[row]) }
	switch c.Kind {
	case table.Integer:
		return parquet.Int(64), integer
	case table.Real:
		return parquet.Leaf(parquet.DoubleType), func(row int) parquet.Value { return parquet.DoubleValue(c.Reals[row]) }
	case table.Boolean:
		return parquet.Leaf(parquet.BooleanType), func(row int) parquet.Value { return parquet.BooleanValue(c.Integers[row] == 1) }
	case table.Date:
		if strings.Contains(c.Layout, ":") || !all(c.Integers, func(t int64) bool { return t%microsecondsPerDay == 0 }) {
			return parquet.TimestampAdjusted(parquet.Microsecond, strings.Contains(c.Layout, "07:00")), integer
		}
		return parquet.Date(), func(row int) parquet.Value { return parquet.Int32Value(int32(c.Integers[row] / microsecondsPerDay)) }
	default:
		return parquet.Encoded(parquet.String(), &parquet.RLEDictionary), func(row int) parquet.Value { return parquet.ByteArrayValue([]byte(c.Cell(row))) }
	}
}
