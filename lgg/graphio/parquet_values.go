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

const microsecondsPerDay = 24 * 60 * 60 * 1e6

// parquetAppender declares c as a Parquet column's type says, and returns the function that appends a value
// to it, or nil if it can hold none. Decimals and unsigned 64-bit integers, which no kind holds exactly, are digits.
func (c *rawColumn) parquetAppender(column *parquet.Column) func(parquet.Value) {
	if !column.Leaf() || column.Repeated() {
		return nil
	}
	integers := func(kind table.Kind, layout string, decode func(parquet.Value) int64) func(parquet.Value) {
		c.Kind, c.Layout = kind, layout
		return appender(c, &c.Integers, decode)
	}
	timestamp := "2006-01-02 15:04:05.999999"
	var logical pqformat.LogicalTypeValue
	if t := column.Type().LogicalType(); t != nil {
		logical = t.Value
	}
	switch t := logical.(type) {
	case *pqformat.DateType:
		return integers(table.Date, time.DateOnly, func(v parquet.Value) int64 {
			return saturatingProduct(signed(v), microsecondsPerDay)
		})
	case *pqformat.TimestampType:
		if t.IsAdjustedToUTC {
			timestamp += "Z07:00"
		}
		return integers(table.Date, timestamp, toMicroseconds[t.Unit.String()])
	case *pqformat.DecimalType:
		return appender(c, &c.cells, func(v parquet.Value) string { return decimalDigits(v, int(t.Scale)) })
	case *pqformat.IntType:
		if !t.IsSigned && t.BitWidth == 64 {
			return appender(c, &c.cells, func(v parquet.Value) string { return strconv.FormatUint(v.Uint64(), 10) })
		} else if !t.IsSigned {
			return integers(table.Integer, "", func(v parquet.Value) int64 { return int64(v.Uint32()) })
		}
	case *pqformat.UUIDType:
		c.Kind = table.Text
		return appender(c, &c.cells, func(v parquet.Value) string {
			b := v.ByteArray()
			return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
		})
	}
	switch column.Type().Kind() {
	case parquet.Boolean:
		return integers(table.Boolean, "", signed)
	case parquet.Int32, parquet.Int64:
		return integers(table.Integer, "", signed)
	case parquet.Float, parquet.Double:
		c.Kind = table.Real
		add := appender(c, &c.Reals, parquet.Value.Double)
		return func(v parquet.Value) { add(asDouble(v)) }
	case parquet.Int96: // Spark's timestamps: nanoseconds, and a Julian day.
		return integers(table.Date, timestamp, func(v parquet.Value) int64 {
			words := v.Int96()
			nanoseconds := int64(words[1])<<32 | int64(words[0])
			return saturatingProduct(int64(words[2])-2440588, microsecondsPerDay) + nanoseconds/1e3
		})
	case parquet.ByteArray:
		c.isString = true
		return appender(c, &c.cells, func(v parquet.Value) string {
			return strings.ToValidUTF8(string(v.ByteArray()), "\uFFFD")
		})
	default:
		return nil
	}
}

func appender[T any](c *rawColumn, values *[]T, decode func(parquet.Value) T) func(parquet.Value) {
	return func(v parquet.Value) {
		var value T
		if !v.IsNull() {
			value = decode(v)
		}
		*values = append(*values, value)
		c.Missing = append(c.Missing, v.IsNull())
	}
}

var toMicroseconds = map[string]func(parquet.Value) int64{
	"MILLIS": func(v parquet.Value) int64 { return saturatingProduct(v.Int64(), 1e3) },
	"MICROS": parquet.Value.Int64,
	"NANOS":  func(v parquet.Value) int64 { return time.Unix(0, v.Int64()).UnixMicro() },
}

// saturatingProduct keeps an absurd date from wrapping round to a plausible one.
func saturatingProduct(count, unit int64) int64 {
	return unit * max(math.MinInt64/unit, min(count, math.MaxInt64/unit))
}

// signed returns an integer of either width. Package parquet loses the sign of a 32-bit one from a dictionary.
func signed(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

// asDouble turns NaN into a null, and a float into the double that it stands for.
func asDouble(v parquet.Value) parquet.Value {
	if v.Kind() == parquet.Float {
		v = parquet.DoubleValue(widen(v.Float(), 1<<53))
	}
	if math.IsNaN(v.Double()) {
		return parquet.NullValue()
	}
	return v
}

func decimalDigits(v parquet.Value, scale int) string {
	unscaled := big.NewInt(signed(v))
	if v.Kind() != parquet.Int32 && v.Kind() != parquet.Int64 {
		b := v.ByteArray()
		unscaled.SetBytes(b)
		if unscaled.Bit(8*len(b)-1) == 1 { // Two's complement.
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	scale = max(0, min(scale, 76))
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return new(big.Rat).SetFrac(unscaled, divisor).FloatString(scale)
}
