package frame

// Expressions have a parser of their own. go/parser has neither 'text' nor "and". Even the parser of expr-lang/expr
// brings in calls of methods by reflection, after which the linker keeps every exported method.

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// A term is a token, or a node of an expression's tree.
type term struct {
	kind termKind
	text string
	args []term
}

type termKind int

const (
	endTerm termKind = iota
	nameTerm
	numberTerm
	textTerm
	operatorTerm
	callTerm
)

// Operators bind as in Python. & and | are "and" and "or", as in pandas' query.
const notBinding, comparisonBinding, signBinding = 3, 4, 7

var (
	bindings = map[string]int{
		"or": 1, "and": 2, "==": 4, "!=": 4, "<": 4, "<=": 4, ">": 4, ">=": 4, "in": 4, "not": 4,
		"+": 5, "-": 5, "*": 6, "/": 6, "//": 6, "%": 6, "**": 8,
	}
	spellings = map[string]string{
		"&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "~": "not", "=": "==", "<>": "!=",
		"and": "and", "or": "or", "not": "not", "in": "in", "AND": "and", "OR": "or", "NOT": "not", "IN": "in",
	}
	symbol = lazyPattern(`^(\*\*|//|&&|\|\||[=!<>]=|<>|[-+*/%<>=!~&|()\[\],])`)
	digits = lazyPattern(`^(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func isWordPart(r rune) bool {
	return r == '_' || r == '.' || unicode.In(r, unicode.L, unicode.M, unicode.N)
}

// scan returns the first token of a text that starts with one, and its length. It knows the names of the columns,
// so that those with blanks or brackets need no quoting.
func scan(text string, columns []string) (term, int, error) {
	if quote := text[:1]; strings.ContainsAny(quote, "'\"`") {
		inside, _, closed := strings.Cut(text[1:], quote)
		if !closed {
			return term{}, 0, fmt.Errorf("a closing %s is missing", quote)
		}
		return term{kind: either(quote == "`", nameTerm, textTerm), text: inside}, len(inside) + 2, nil
	}
	word, kind := digits().FindString(text), numberTerm
	if word == "" {
		word, kind = symbol().FindString(text), operatorTerm
	}
	if word == "" {
		word, kind = text[:len(text)-len(strings.TrimLeftFunc(text, isWordPart))], nameTerm
	}
	if word == "" {
		first, _ := utf8.DecodeRuneInString(text)
		return term{}, 0, fmt.Errorf("%q means nothing here; put an odd name between backticks", first)
	}
	for _, name := range columns {
		rest, found := strings.CutPrefix(text, name)
		next, _ := utf8.DecodeRuneInString(rest)
		if found && kind != operatorTerm && len(name) > len(word) && !isWordPart(next) && !isFormula(name, columns) {
			word, kind = name, nameTerm
		}
	}
	if operator := spellings[word]; operator != "" {
		return term{kind: operatorTerm, text: operator}, len(word), nil
	}
	return term{kind: kind, text: either(kind == numberTerm, strings.ReplaceAll(word, "_", ""), word)}, len(word), nil
}

// isFormula reports whether a name, such as "age + 1", could also be an operation. In "2 * age + 1" it is one.
func isFormula(name string, columns []string) bool {
	t, err := parse(name, nil)
	if err != nil || t.kind != operatorTerm {
		return false
	}
	for t.kind == operatorTerm {
		t = t.args[0]
	}
	return t.kind != nameTerm || slices.Contains(columns, t.text)
}

// A parser holds the tokens that are left, and the first error.
type parser struct {
	tokens []term
	err    error
}

func parse(text string, columns []string) (term, error) {
	var p parser
	for text = strings.TrimSpace(text); text != ""; {
		token, length, err := scan(text, columns)
		if err != nil {
			return term{}, err
		}
		p.tokens = append(p.tokens, token)
		text = strings.TrimSpace(text[length:])
	}
	tree := p.expression(0)
	if len(p.tokens) > 0 {
		p.fail("an operator")
	}
	return tree, p.err
}

func (p *parser) peek() term {
	if len(p.tokens) == 0 {
		return term{}
	}
	return p.tokens[0]
}

// accept passes over the next token if it is that operator.
func (p *parser) accept(operator string) bool {
	found := p.peek().kind == operatorTerm && p.peek().text == operator
	if found {
		p.tokens = p.tokens[1:]
	}
	return found
}

// fail drops the tokens that are left, so that parsing ends.
func (p *parser) fail(expected string) {
	switch next := p.peek(); {
	case p.err != nil:
	case next.kind == endTerm:
		p.err = fmt.Errorf("%s is missing at the end", expected)
	case next.kind == nameTerm && strings.EqualFold(next.text, "is"):
		p.err = errors.New("isna(x) and notna(x) find missing values")
	default:
		p.err = fmt.Errorf("%s is missing before %s", expected, prose.Quote(next.text))
	}
	p.tokens = nil
}

func operation(operator string, args ...term) term { return term{operatorTerm, operator, args} }

// expression reads operators that bind more tightly than some other.
func (p *parser) expression(looser int) term {
	left := p.operand()
	var compared []term // The right side of a comparison just before, as in 18 <= age < 30.
	for {
		operator := p.peek().text
		binding := bindings[operator]
		if p.peek().kind != operatorTerm || binding <= looser {
			return left
		}
		p.accept(operator)
		if operator == "in" || operator == "not" {
			left, compared = p.membership(left, operator == "not"), nil
			continue
		}
		right := p.expression(either(operator == "**", signBinding, binding))
		if binding == comparisonBinding && compared != nil {
			left = operation("and", left, operation(operator, compared[0], right))
		} else {
			left = operation(operator, left, right)
		}
		compared = either(binding == comparisonBinding, []term{right}, nil)
	}
}

func (p *parser) membership(x term, negated bool) term {
	if negated && !p.accept("in") {
		p.fail(`"in"`)
	}
	closing := "]"
	if p.accept("(") {
		closing = ")"
	} else if !p.accept("[") {
		p.fail("a list such as ['a', 'b']")
	}
	among := operation("in", slices.Insert(p.list(closing), 0, x)...)
	return either(negated, operation("not", among), among)
}

func (p *parser) list(closing string) (items []term) {
	for p.err == nil && !p.accept(closing) {
		items = append(items, p.expression(0))
		if !p.accept(",") && p.peek().text != closing {
			p.fail(prose.Quote(closing))
		}
	}
	return items
}

func (p *parser) operand() term {
	switch {
	case p.accept("not"):
		return operation("not", p.expression(notBinding))
	case p.accept("-"):
		x := p.expression(signBinding)
		if x.kind == numberTerm && x.text[0] != '-' {
			return term{kind: numberTerm, text: "-" + x.text}
		}
		return operation("*", term{kind: numberTerm, text: "-1"}, x)
	case p.accept("("):
		x := p.expression(0)
		if !p.accept(")") {
			p.fail(`")"`)
		}
		return x
	}
	x := p.peek()
	if x.kind == endTerm || x.kind == operatorTerm {
		p.fail("a column or a value")
		return term{}
	}
	p.tokens = p.tokens[1:]
	if x.kind == nameTerm && p.accept("(") {
		return term{callTerm, x.text, p.list(")")}
	}
	return x
}

// splitName parts "name = expression". Without such a name, both results are the text.
func splitName(text string) (name, expression string) {
	name, expression, found := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	isQuoted := len(name) > 2 && name[0] == '`' && strings.IndexByte(name[1:], '`') == len(name)-2
	isPlain := name != "" && !strings.ContainsAny(name, "'\"`()<>!")
	if !found || strings.HasPrefix(expression, "=") || !isQuoted && !isPlain {
		return strings.TrimSpace(text), text
	}
	return strings.Trim(name, "`"), strings.TrimSpace(expression)
}
