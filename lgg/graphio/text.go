package graphio

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// unreadable are the kinds of file that people bring and lgg does not read, with what to do about each.
var unreadable = []struct {
	extension *regexp.Regexp
	advice    string
}{
	{regexp.MustCompile(`^\.(xlsx?|xlsm|ods)$`), "lgg does not read workbooks; save the sheet as CSV"},
	{regexp.MustCompile(`^\.(bz2|xz|zst|7z|rar)$`), "lgg unpacks only gzip, zip and tar; unpack the file first"},
	{
		regexp.MustCompile(`^\.(g?pickle|pkl|pth?|rds|rda|rdata|h5|feather|arrow|dta|sav|gephi|cys)$`),
		"lgg does not read this program's own format; export the edges as CSV, Parquet or GraphML",
	},
}

// readText returns the contents as UTF-8, with every line ended by \n or \r\n.
func (f file) readText(ctx context.Context) (string, error) {
	text, _, err := f.readEncoded(ctx, "")
	return text, err
}

// A textEncoding is the one that a file turned out to have.
type textEncoding struct {
	name   string // It is empty for UTF-8.
	marked bool   // The file starts with a byte-order mark.
}

var byteOrderMarks = map[string]string{"\xef\xbb\xbf": "", "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be"}

// readEncoded is readText for a file that is in the named encoding, unless it is in Unicode.
func (f file) readEncoded(ctx context.Context, name string) (text string, found textEncoding, err error) {
	for _, kind := range unreadable {
		if kind.extension.MatchString(f.extension()) {
			return "", found, errors.New(kind.advice)
		}
	}
	data, err := f.readBlocks(ctx, new(lineMeter).check)
	if err != nil {
		return "", found, err
	}
	for mark, implied := range byteOrderMarks {
		if bytes.HasPrefix(data, []byte(mark)) {
			found = textEncoding{implied, true}
		}
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		name = cmp.Or(name, declaredEncoding(data))
		if !found.marked {
			found.name = name
		}
		if data, err = decode(data, name); err != nil {
			return "", found, err
		}
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.IndexByte(data, '\n') < 0 { // Spreadsheets on the Macintosh end lines with \r alone.
		data = bytes.ReplaceAll(data, []byte{'\r'}, []byte{'\n'})
	}
	return unsafe.String(unsafe.SliceData(data), len(data)), found, nil // Nothing else holds data.
}

var xmlDeclaration = regexp.MustCompile(`^<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)

// declaredEncoding returns the encoding that an XML file names or that GML's specification sets, or "".
func declaredEncoding(data []byte) string {
	start := data[:min(len(data), openingSize)]
	if match := xmlDeclaration.FindSubmatch(start); match != nil {
		return string(match[1])
	}
	if regexp.MustCompile(gmlOpening).Match(start) {
		return "latin1"
	}
	return ""
}

// decode turns text into UTF-8 from the encoding that its byte-order mark shows, or else from the named one.
func decode(data []byte, name string) ([]byte, error) {
	from, err := findEncoding(name)
	if err != nil {
		return nil, err
	}
	decoder, marks := encoding.UTF8Validator, "\x00"
	if from != unicode.UTF8 {
		decoder = from.NewDecoder()
		marks += "\ufffd" // It stands for bytes that mean nothing in the encoding.
	}
	if bytes.HasPrefix(data, []byte("\ufeff")) { // The library would let faulty UTF-8 pass after its mark.
		decoder = encoding.UTF8Validator
	} else {
		decoder = unicode.BOMOverride(decoder)
	}
	text, _, err := transform.Bytes(decoder, data)
	if bad := bytes.IndexAny(text, marks); bad >= 0 {
		text, err = text[:bad], encoding.ErrInvalidUTF8
	}
	if err != nil {
		return nil, fmt.Errorf("line %d is not %s text; set the option encoding to the file's own, "+
			"which is windows-1252 for Excel in western Europe and the Americas",
			1+bytes.Count(text, []byte{'\n'}), cmp.Or(name, "UTF-8"))
	}
	return text, nil
}

// findEncoding knows the names that browsers do. With no name it returns UTF-8.
func findEncoding(name string) (encoding.Encoding, error) {
	if name == "latin-1" { // Python's spelling.
		name = "latin1"
	}
	found, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	if err != nil {
		return nil, fmt.Errorf("there is no encoding %s; the names are such as windows-1252, latin1, "+
			"macintosh, shift_jis and gbk", prose.Quote(name))
	}
	return found, nil
}
