package graphio

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

var parquetExtensions = []string{".parquet", ".pq"}

// maxGroupName bounds the name of a struct, which each of its fields' names repeats.
const maxGroupName = 1024

// readParquet reads a file's columns. A struct gives one for each of its fields, such as address.town.
func readParquet(ctx context.Context, data []byte) (*storedTable, error) {
	p, err := openParquet(data)
	if err != nil {
		return nil, err
	}
	t := &storedTable{rows: p.rows}
	for _, f := range p.root.children {
		if err := p.addField(ctx, t, f, f.Name); err != nil {
			return nil, err
		}
	}
	if t.columns == nil && p.rows > 0 {
		return nil, errors.New("the table has no column of numbers, dates or text")
	}
	t.followPandas(p.metadata("pandas"))
	return t, nil
}

func (p *parquetFile) addField(ctx context.Context, t *storedTable, f *parquetField, name string) (err error) {
	var c storedColumn
	switch element := f.listElement(); {
	case f.isOpaque(), f.isList() && element == nil, !f.isLeaf() && len(name) > maxGroupName:
		t.ignored = append(t.ignored, name)
		return nil
	case element != nil:
		c, err = p.readList(ctx, element)
	case f.isLeaf():
		c.rawColumn, err = p.readColumn(ctx, f)
		c.parquetType = f.typeName()
	case f.isSparkVector():
		c, err = p.readSparkVector(ctx, f)
	default:
		return p.addStruct(ctx, t, f, name)
	}
	if err != nil {
		return fmt.Errorf("column %s: %w", prose.Quote(name), err)
	}
	c.Name = name
	t.columns = append(t.columns, c)
	return nil
}

func (p *parquetFile) addStruct(ctx context.Context, t *storedTable, f *parquetField, name string) error {
	for _, child := range f.children {
		if err := p.addField(ctx, t, child, name+"."+child.Name); err != nil {
			return err
		}
	}
	return nil
}

// readColumn reads a leaf that has one value or a null in each row.
func (p *parquetFile) readColumn(ctx context.Context, leaf *parquetField) (rawColumn, error) {
	r, err := p.readLeaf(ctx, leaf)
	if err != nil {
		return rawColumn{}, err
	}
	return r.column(r.definitions), nil
}

// column returns a row for each of the definition levels, which must include those of all the values.
func (r *leafReader) column(definitions []uint8) rawColumn {
	isNull := func(level uint8) bool { return level != r.leaf.definition }
	var missing []bool
	if slices.ContainsFunc(definitions, isNull) {
		missing = mapped(definitions, isNull)
	}
	return r.leaf.column(r.physicalValues, missing)
}
