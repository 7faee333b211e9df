package graphio

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/cell"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// A textPart is a part of delimited text that has a record.
type textPart struct {
	part
	text      string
	first     []string // Its first record,
	afterward scanner  // and the place after that.
}

// joinTexts makes one text of the parts, with any header once, and with the partitions' keys as further columns.
func (t *partedTable) joinTexts(ctx context.Context, parts []part, ofEdges bool, options Options) error {
	texts, err := readTextParts(ctx, parts, options.Encoding)
	if err != nil || texts == nil {
		return err
	}
	header, err := commonHeader(texts, options.Header)
	if err != nil {
		return err
	}
	t.hasHeader = header != nil && len(texts) > 1
	var joined strings.Builder
	for i, p := range texts {
		names, values := p.keyFields(header)
		if ofEdges && header == nil && len(p.first) > 1 { // A third column of numbers would be taken for weights.
			values = ""
		}
		body := p.text
		if header != nil {
			body = p.afterward.rest
		}
		if header != nil && i == 0 {
			joined.WriteString(strings.TrimRight(strings.TrimSuffix(p.text, body), "\r\n") + names + "\n")
		}
		size := joined.Len() + len(body) + len(values)*strings.Count(body, "\n")
		if err := sys.CheckMemory("joining its parts", memoryPerByte*float64(size)); err != nil {
			return err
		}
		records := scanner{rest: body, separator: p.afterward.separator, ctx: ctx}
		if err := appendRecords(&joined, records, values); err != nil {
			return inFile(p.path, err)
		}
	}
	t.text = joined.String()
	return nil
}

func readTextParts(ctx context.Context, parts []part, encoding string) (texts []textPart, err error) {
	size := 0
	for _, p := range parts {
		text, _, err := p.readEncoded(ctx, encoding)
		if err != nil {
			return nil, inFile(p.path, err)
		}
		size += len(text)
		if err := sys.CheckMemory("joining its parts", memoryPerByte*float64(size)); err != nil {
			return nil, err
		}
		if rows := newScanner(ctx, text).sample(); len(rows) > 0 {
			texts = append(texts, textPart{p, text, rows[0].fields, rows[0].after})
		}
	}
	return texts, nil
}

// commonHeader returns the header that every part has, or nil. If only the first has one, it stays in its place.
func commonHeader(texts []textPart, option string) ([]string, error) {
	first := texts[0]
	isCommon := all(texts, func(p textPart) bool { return slices.Equal(p.first, first.first) })
	switch {
	case option == "no":
		return nil, nil
	case isCommon && option == "yes":
		return first.first, nil
	case isCommon && first.mayHaveHeader() && !slices.ContainsFunc(texts, textPart.repeatsFirstRecord):
		return first.first, nil
	}
	for _, p := range texts[1:] {
		if p.hasWordsAboveNumbers() && !slices.Equal(p.first, first.first) {
			return nil, fmt.Errorf("%s and %s have different headers, so they are not parts of one table",
				prose.Quote(first.path), prose.Quote(p.path))
		}
	}
	return nil, nil
}

// mayHaveHeader allows the numbers that pandas gives to columns without names, after a blank for its index.
func (p textPart) mayHaveHeader() bool {
	return p.first[0] == "" || !slices.ContainsFunc(p.first, isNumber)
}

func (p textPart) hasWordsAboveNumbers() bool {
	below := p.afterward.sample()
	return p.mayHaveHeader() && len(below) > 0 && all(below, func(r record) bool { return isNumber(r.fields[0]) })
}

// repeatsFirstRecord reports whether a value of the first record comes again soon, as a name of a column would not.
func (p textPart) repeatsFirstRecord() bool {
	isRepeat := func(field string) bool { return slices.Contains(p.first[:min(2, len(p.first))], field) }
	return p.first[0] != "" && slices.ContainsFunc(p.afterward.sample(), func(r record) bool {
		return slices.ContainsFunc(r.fields[:min(2, len(r.fields))], isRepeat)
	})
}

// keyFields returns the text that adds the keys which a header lacks to that header, and to each record.
func (p textPart) keyFields(header []string) (names, values string) {
	field := func(text string) string {
		return string(cell.Append([]byte{p.afterward.separator}, text, strings.Contains(text, " ")))
	}
	for _, key := range p.keys {
		if !slices.Contains(header, key.name) {
			names += field(key.name)
			values += field(key.value)
		}
	}
	return names, values
}

// appendRecords ends each of the scanner's records with a suffix and a line end.
func appendRecords(to *strings.Builder, s scanner, suffix string) error {
	if suffix == "" {
		to.WriteString(s.rest)
		if s.rest != "" && !strings.HasSuffix(s.rest, "\n") {
			to.WriteByte('\n')
		}
		return s.ctx.Err()
	}
	for start := s.rest; s.next(); start = s.rest {
		to.WriteString(strings.TrimRight(start[:len(start)-len(s.rest)], "\r\n"))
		to.WriteString(suffix)
		to.WriteByte('\n')
	}
	return s.err
}
