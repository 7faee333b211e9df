package graphio

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// An element is an XML element that is being read.
type element struct {
	xml.StartElement
	line    int
	decoder *xml.Decoder
}

// decode reads the rest of the element into a struct.
func (e element) decode(into any) error { return e.decoder.DecodeElement(into, &e.StartElement) }

func (e element) attribute(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// walkXML visits each element under the root, but not those inside one that visit decodes.
func walkXML(ctx context.Context, text, root string, visit func(element) error) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // It is UTF-8 by now.
	for rooted := false; ctx.Err() == nil; {
		token, err := decoder.Token()
		line, _ := decoder.InputPos()
		if start, ok := token.(xml.StartElement); ok {
			rooted = rooted || start.Name.Local == root
			if rooted {
				err = visit(element{start, line, decoder})
			} else {
				err = fmt.Errorf("the document should be <%s>, and is %s", root, prose.Quote(start.Name.Local))
			}
		}
		syntax, malformed := errors.AsType[*xml.SyntaxError](err)
		switch {
		case malformed:
			return fmt.Errorf("line %d: %w", syntax.Line, damaged(errors.New(syntax.Msg)))
		case errors.Is(err, io.EOF) && !rooted:
			return fmt.Errorf("it has no <%s> element", root)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
	return ctx.Err()
}

// xmlText escapes text for an element or an attribute. XML cannot hold most control characters.
func xmlText(text string) (string, error) {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A Builder never fails.
	if strings.Count(escaped.String(), "\uFFFD") > strings.Count(text, "\uFFFD") {
		return "", fmt.Errorf("%s has a character that XML cannot hold; choose another format", prose.Quote(text))
	}
	return escaped.String(), nil
}
