package graphio

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	pqformat "github.com/parquet-go/parquet-go/format"

	"github.com/lgg-go/lggbench/lgg/table"
)

// parquetCells returns a column's declaration and how to spell its values, or nil if there is no way.
func parquetCells(column *parquet.Column) (c rawColumn, cell func(parquet.Value) string) {
	c.name = column.Name()
	if !column.Leaf() || column.Repeated() {
		return c, nil
	}
	declare := func(kind table.Kind, layout string, cell func(parquet.Value) string) (rawColumn, func(parquet.Value) string) {
		c.declared = table.Column{Kind: kind, Layout: layout}
		return c, cell
	}
	moments := func(layout string, of func(parquet.Value) time.Time) (rawColumn, func(parquet.Value) string) {
		return declare(table.Date, layout, func(v parquet.Value) string { return of(v).UTC().Format(time.RFC3339Nano) })
	}
	const timestamp = "2006-01-02 15:04:05.999999"
	var logical pqformat.LogicalTypeValue
	if t := column.Type().LogicalType(); t != nil {
		logical = t.Value
	}
	kind := column.Type().Kind()
	switch t := logical.(type) {
	case *pqformat.DateType:
		return moments(time.DateOnly, func(v parquet.Value) time.Time { return time.Unix(24*60*60*signed(v), 0) })
	case *pqformat.TimestampType:
		perSecond := map[string]int64{"MILLIS": 1e3, "MICROS": 1e6, "NANOS": 1e9}[t.Unit.String()]
		return moments(timestamp+map[bool]string{true: "Z07:00"}[t.IsAdjustedToUTC], func(v parquet.Value) time.Time {
			return time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*(1e9/perSecond))
		})
	case *pqformat.DecimalType:
		return c, func(v parquet.Value) string { return decimalCell(v, int(t.Scale)) }
	case *pqformat.IntType:
		if !t.IsSigned {
			return c, func(v parquet.Value) string {
				return strconv.FormatUint(v.Uint64()<<(64-t.BitWidth)>>(64-t.BitWidth), 10)
			}
		}
	case *pqformat.UUIDType:
		return declare(table.Text, "", func(v parquet.Value) string {
			b := v.ByteArray()
			return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
		})
	}
	switch kind {
	case parquet.Boolean:
		return declare(table.Boolean, "", func(v parquet.Value) string { return strconv.FormatBool(v.Boolean()) })
	case parquet.Int32, parquet.Int64:
		return declare(table.Integer, "", func(v parquet.Value) string { return strconv.FormatInt(signed(v), 10) })
	case parquet.Float:
		return declare(table.Real, "", func(v parquet.Value) string { return floatCell(float64(v.Float()), 32) })
	case parquet.Double:
		return declare(table.Real, "", func(v parquet.Value) string { return floatCell(v.Double(), 64) })
	case parquet.Int96: // Spark's timestamps: nanoseconds, and a Julian day.
		return moments(timestamp, func(v parquet.Value) time.Time {
			words := v.Int96()
			return time.Unix(24*60*60*(int64(words[2])-2440588), int64(words[1])<<32|int64(words[0]))
		})
	case parquet.ByteArray:
		c.wordy = true
		return c, func(v parquet.Value) string { return strings.ToValidUTF8(string(v.ByteArray()), "\uFFFD") }
	default:
		return c, nil
	}
}

// signed returns an integer of either width. Package parquet does not extend the sign of a 32-bit one from a dictionary.
func signed(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

// floatCell spells a whole number without a point, since pandas turns ids into floats.
func floatCell(x float64, bits int) string {
	switch {
	case math.IsNaN(x):
		return ""
	case x == math.Trunc(x) && math.Abs(x) < 1<<53:
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, bits)
}

func decimalCell(v parquet.Value, scale int) string {
	unscaled := new(big.Int)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		unscaled.SetInt64(signed(v))
	} else if b := v.ByteArray(); unscaled.SetBytes(b).Bit(8*len(b)-1) == 1 { // Two's complement.
		unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	scale = max(0, min(scale, 76))
	return new(big.Rat).SetFrac(unscaled, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale)
}
