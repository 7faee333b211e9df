package gocell

import (
	"go/scanner"
	"go/token"
	"iter"
	"regexp"
	"slices"
)

var (
	// commandLine matches a line that gonb takes for itself or for the shell.
	commandLine = regexp.MustCompile(`(?m)^(//gonb:)?[%!].*`)
	// mainLine matches the command that opens a cell's statements.
	mainLine = regexp.MustCompile(`(?m)^(//gonb:)?(%%|%main)([ \t].*)?$`)
)

const openMain = "func main() { "

// withMain returns a cell whose statements lack the %% before them as one that has a main function.
// Every line keeps its number. Any other cell, and one with commands, is returned as it is.
func withMain(code string) string {
	start, found := firstStatement(code)
	if !found || commandLine.MatchString(code) {
		return code
	}
	return code[:start] + openMain + code[start:] + "\n}"
}

// asSource returns a cell as a Go file, but for the closing brace of main and any others that it leaves open.
func asSource(code string) string {
	code = mainLine.ReplaceAllLiteralString(code, openMain)
	code = commandLine.ReplaceAllLiteralString(code, "")
	if start, found := firstStatement(code); found {
		code = code[:start] + openMain + code[start:]
	}
	return "package main\n" + code
}

var closers = map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}

// closed returns source with its open brackets closed.
func closed(source string) string {
	brackets := openBrackets(source)
	for i, bracket := range slices.Backward(brackets) {
		if i == 0 && bracket.kind == token.LBRACE {
			source += "\n" // The last line may be a comment.
		}
		source += closers[bracket.kind]
	}
	return source
}

type lexeme struct {
	kind   token.Token
	offset int
}

// lexemes yields the tokens of code, each with the brackets that are open after it.
func lexemes(code string) iter.Seq2[lexeme, []lexeme] {
	return func(yield func(lexeme, []lexeme) bool) {
		var s scanner.Scanner
		file := token.NewFileSet().AddFile("", -1, len(code))
		s.Init(file, []byte(code), nil, 0)
		var open []lexeme
		for position, kind, _ := s.Scan(); kind != token.EOF; position, kind, _ = s.Scan() {
			next := lexeme{kind, file.Offset(position)}
			switch kind {
			case token.LPAREN, token.LBRACK, token.LBRACE:
				open = append(open, next)
			case token.RPAREN, token.RBRACK, token.RBRACE:
				open = open[:max(0, len(open)-1)]
			}
			if !yield(next, open) {
				return
			}
		}
	}
}

func openBrackets(code string) (open []lexeme) {
	for _, stillOpen := range lexemes(code) {
		open = stillOpen
	}
	return open
}

// firstStatement returns the offset of the first code outside all brackets that begins no declaration.
func firstStatement(code string) (offset int, found bool) {
	declarers := []token.Token{token.PACKAGE, token.IMPORT, token.CONST, token.TYPE, token.VAR, token.FUNC}
	begins := true
	for next, open := range lexemes(code) {
		if begins && next.kind != token.SEMICOLON && !slices.Contains(declarers, next.kind) {
			return next.offset, true
		}
		begins = next.kind == token.SEMICOLON && len(open) == 0
	}
	return 0, false
}
