package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

// A manualPage is a file of Markdown, or a notebook with its code cells as blocks.
type manualPage struct {
	path   string // From the checkout.
	prose  []excerpt
	blocks []fencedBlock
}

// An excerpt is some text of a page, and where it starts.
type excerpt struct {
	path string
	line int
	text string
}

func (e excerpt) where() string { return fmt.Sprintf("%s:%d", e.path, e.line) }

func (e excerpt) fault(format string, args ...any) error {
	return fmt.Errorf("%s: %s", e.where(), fmt.Sprintf(format, args...))
}

type fencedBlock struct {
	excerpt
	language string
	excuse   string // From <!-- not run: REASON --> on the line before.
}

// manual returns the pages whose commands, code and names are checked.
func manual() []manualPage {
	return pagesAt("README.md", "environment.md", "notebooks/README.md", "docs/*.md")
}

func pagesAt(patterns ...string) (pages []manualPage) {
	for _, pattern := range patterns {
		for _, file := range check.Must(filepath.Glob(filepath.Join(checkout, pattern))) {
			pages = append(pages, readPage(check.Must(filepath.Rel(checkout, file))))
		}
	}
	return pages
}

func readPage(path string) manualPage {
	text := check.Must(os.ReadFile(filepath.Join(checkout, path)))
	if filepath.Ext(path) != ".ipynb" {
		return parsePage(path, string(text))
	}
	var notebook struct {
		Cells []struct {
			Type   string          `json:"cell_type"`
			Source json.RawMessage `json:"source"` // A string, or a list of them.
		} `json:"cells"`
	}
	if err := json.Unmarshal(text, &notebook); err != nil {
		panic(fmt.Errorf("%s: %w", path, err))
	}
	var cells []string
	for _, cell := range notebook.Cells {
		lines := []string{""}
		if json.Unmarshal(cell.Source, &lines[0]) != nil && json.Unmarshal(cell.Source, &lines) != nil {
			panic(path + " has a cell whose source is not text")
		}
		source := strings.Join(lines, "")
		if cell.Type == "code" {
			source = "```go\n" + source + "\n```"
		}
		cells = append(cells, source)
	}
	return parsePage(path, strings.Join(cells, "\n"))
}

var (
	excuseComment = regexp.MustCompile(`^\s*<!-- not run: (.+) -->$`)
	inlineCode    = regexp.MustCompile("`([^`]+)`")
)

func parsePage(path, text string) manualPage {
	page, inside, excuse := manualPage{path: path}, false, ""
	for i, line := range strings.Split(text, "\n") {
		language, fence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case fence && !inside:
			page.blocks = append(page.blocks, fencedBlock{excerpt{path, i + 2, ""}, language, excuse})
		case !fence && inside:
			page.blocks[len(page.blocks)-1].text += line + "\n"
		case !fence:
			page.prose = append(page.prose, excerpt{path, i + 1, line})
		}
		inside, excuse = inside != fence, ""
		if comment := excuseComment.FindStringSubmatch(line); comment != nil {
			excuse = comment[1]
		}
	}
	return page
}

// spans returns the inline code.
func (p manualPage) spans() (spans []excerpt) {
	for _, line := range p.prose {
		for _, span := range inlineCode.FindAllStringSubmatch(line.text, -1) {
			spans = append(spans, excerpt{p.path, line.line, span[1]})
		}
	}
	return spans
}

// anchors returns the names that GitHub gives the headings.
func (p manualPage) anchors() (anchors []string) {
	heading, punctuation := regexp.MustCompile(`^#+ (.*)`), regexp.MustCompile(`[^\pL\pN _-]`)
	for _, line := range p.prose {
		if title := heading.FindStringSubmatch(line.text); title != nil {
			first := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")
			anchor := first
			for i := 1; slices.Contains(anchors, anchor); i++ {
				anchor = fmt.Sprint(first, "-", i)
			}
			anchors = append(anchors, anchor)
		}
	}
	return anchors
}

// commands returns the lines of a shell block without their comments, and with continued ones joined.
func (b fencedBlock) commands() (commands []excerpt) {
	comment, continued := regexp.MustCompile(`(^|\s)#.*`), false
	for i, line := range strings.Split(b.text, "\n") {
		if !continued {
			commands = append(commands, excerpt{b.path, b.line + i, ""})
		}
		line, continued = strings.CutSuffix(comment.ReplaceAllString(line, ""), `\`)
		commands[len(commands)-1].text += line
	}
	return slices.DeleteFunc(commands, func(c excerpt) bool { return strings.TrimSpace(c.text) == "" })
}
