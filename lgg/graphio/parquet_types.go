package graphio

// Spark and databases refuse a Parquet file whose types are not those that they expect. So a table that was read from
// one is written with the same types, where they can hold its values.

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	pqformat "github.com/parquet-go/parquet-go/format"

	"github.com/lgg-go/lggbench/lgg/table"
)

// typeName returns what a [graph.CellStyle] calls a leaf's type, or "" if lgg writes no such type or does so anyway.
func (f *parquetField) typeName() string {
	switch t := f.logicalType().(type) {
	case *pqformat.StringType:
		return "string"
	case *pqformat.DecimalType:
		return fmt.Sprintf("decimal(%d,%d)", max(t.Precision, f.Precision.V), t.Scale)
	case *pqformat.TimestampType:
		return map[int64]string{1e6: "timestamp[ms]", 1: "timestamp[ns]"}[int64(parquetUnit(t.Unit))]
	case *pqformat.IntType:
		if t.IsSigned && t.BitWidth < 64 {
			return "int" + strconv.Itoa(int(t.BitWidth))
		}
	case nil:
		return map[pqformat.Type]string{pqformat.Int32: "int32", pqformat.Float: "float"}[f.Type.V]
	}
	return ""
}

// A parquetType is a column's type, and how to encode a row's value if its physical type does not say.
type parquetType struct {
	pqformat.SchemaElement
	encode func(values []byte, row int) []byte
}

// parquetTypeOf returns the named type if it holds all of a column's values, and otherwise lgg's own. Where the values
// may be rounded, a float holds any in its range.
func parquetTypeOf(c table.Column, name string, rounds bool) parquetType {
	t := parquetType{SchemaElement: parquetElement(c)}
	timestamp, isTimestamp := t.LogicalType.Value.(*pqformat.TimestampType)
	bits := map[string]int8{"int8": 8, "int16": 16, "int32": 32}[name]
	fitsFloat := func(x float64) bool {
		return math.Abs(x) <= math.MaxFloat32 && (rounds || widen(float32(x), 1<<53) == x)
	}
	var precision, scale int32
	_, notDecimal := fmt.Sscanf(name, "decimal(%d,%d)", &precision, &scale)
	switch {
	case name == "string":
		t.SchemaElement = parquetElement(table.Column{Name: c.Name, Kind: table.Text})
	case c.Kind == table.Integer && bits > 0 && all(c.Integers, func(x int64) bool { return x>>(bits-1) == x>>63 }):
		t.Type, t.LogicalType.Value = thrift.New(pqformat.Int32), &pqformat.IntType{BitWidth: bits, IsSigned: true}
		t.encode = func(to []byte, row int) []byte {
			return binary.LittleEndian.AppendUint32(to, uint32(c.Integers[row]))
		}
	case c.Kind == table.Real && name == "float" && all(c.Reals, fitsFloat):
		t.Type = thrift.New(pqformat.Float)
		t.encode = func(to []byte, row int) []byte {
			return binary.LittleEndian.AppendUint32(to, math.Float32bits(float32(c.Reals[row])))
		}
	case isTimestamp && name == "timestamp[ms]" && all(c.Integers, func(x int64) bool { return rounds || x%1000 == 0 }):
		timestamp.Unit.Value = &pqformat.MilliSeconds{}
		t.encode = func(to []byte, row int) []byte {
			return binary.LittleEndian.AppendUint64(to, uint64(c.Time(row).UnixMilli()))
		}
	case isTimestamp && name == "timestamp[ns]" && all(c.Integers, func(x int64) bool { return x*1000/1000 == x }):
		timestamp.Unit.Value = &pqformat.NanoSeconds{}
		t.encode = func(to []byte, row int) []byte {
			return binary.LittleEndian.AppendUint64(to, uint64(1000*c.Integers[row]))
		}
	case notDecimal == nil && (c.Kind == table.Integer || c.Kind == table.Real):
		t.asDecimal(c, precision, scale, rounds)
	}
	return t
}

// asDecimal makes the type a decimal of so many digits, unless one of a column's values would lose some.
func (t *parquetType) asDecimal(c table.Column, precision, scale int32, rounds bool) {
	const mostDigits = 38
	if precision < 1 || precision > mostDigits || scale < 0 || scale > precision {
		return
	}
	power := func(digits int32) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil) }
	limit, unit := power(precision), new(big.Rat).SetInt(power(scale))
	size := limit.BitLen()/8 + 1
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(8*size))
	encoded := make([]byte, size*c.Len())
	for row := range c.Len() {
		x, isNumber := new(big.Rat).SetString(c.Cell(row))
		if !isNumber { // It is missing.
			continue
		}
		unscaled, _ := new(big.Int).SetString(x.Mul(x, unit).FloatString(0), 10) // It is digits.
		if !x.IsInt() && !rounds || unscaled.CmpAbs(limit) >= 0 {
			return
		}
		unscaled.Mod(unscaled, modulus).FillBytes(encoded[size*row : size*(row+1)])
	}
	t.Type, t.TypeLength = thrift.New(pqformat.FixedLenByteArray), thrift.New(int32(size))
	t.ConvertedType, t.Precision, t.Scale = thrift.New(deprecated.Decimal), thrift.New(precision), thrift.New(scale)
	t.LogicalType.Value = &pqformat.DecimalType{Precision: precision, Scale: scale}
	t.encode = func(to []byte, row int) []byte { return append(to, encoded[size*row:size*(row+1)]...) }
}
