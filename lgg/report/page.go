package report

import (
	"bytes"
	_ "embed" // For the page.
	"encoding/base64"
	"html"
	"html/template"
	"slices"

	"github.com/lgg-go/lggbench"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/owned"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("").Funcs(template.FuncMap{
	"text": func(text string) template.HTML { return template.HTML(html.EscapeString(text)) },
}).Parse(pageSource))

// A part is a section as the page shows it.
type part struct {
	Title, Text string
	Tables      []grid
	Images      []image
}

// A grid is a table whose cells know their headings, which a narrow screen shows beside them.
type grid struct {
	Caption string
	Header  []gridCell
	Rows    [][]gridCell
	Notes   []string
}

type gridCell struct {
	figure.Cell
	Heading string
}

// An image is a figure, laid out for a wide screen and for a narrow one.
type image struct {
	Caption      string
	Wide, Narrow template.URL
}

// Save writes the owner's report as one HTML page that needs no other file, and that only its owner
// can read. It refuses a path that does not end in .html, or that is in a folder which may be handed
// over: the synthetic graph's own, or any that lgg wrote a synthetic graph to.
func (r *Report) Save(path string) error {
	if err := sharing.CheckReportPath(path, r.original.Files(), r.synthetic.Files()); err != nil {
		return err
	}
	var parts []part
	for _, s := range r.sections {
		parts = append(parts, s.part())
	}
	tones := map[Verdict]string{Leak: "leak", NoneFound: "knowing", Guaranteed: "guaranteed"}
	var text bytes.Buffer
	if err := page.Execute(&text, map[string]any{
		"Report": r, "Mark": template.HTML(sharing.ReportMark), "Warning": notForSharing,
		"Original": r.original.Name(), "Synthetic": r.synthetic.Name(), "Version": lggbench.Version()[:12],
		"Instruction": r.instruction(), "Tone": tones[r.Verdict], "Terms": r.terms(),
		"Uses":       groupUses(r.Decision.Uses),
		"BlindSpots": r.blindSpots(),
		"Limits":     r.limits(), "LimitsNote": limitsNote, "FalseAlarms": falseAlarms,
		"Lists": r.details(), "Parts": parts,
	}); err != nil {
		return err
	}
	return owned.WriteBytes(path, 0o600, text.Bytes())
}

func (s section) part() part {
	p := part{Title: s.title, Text: s.text}
	for _, t := range s.tables {
		if t.Rows != nil {
			p.Tables = append(p.Tables, gridOf(t))
		}
	}
	for _, f := range s.figures() {
		if wide := embedded(f); wide != "" { // One that cannot be drawn has nothing to show.
			p.Images = append(p.Images, image{f.Caption, wide, embedded(f.WithWidth(figure.Column))})
		}
	}
	return p
}

func (s section) figures() (figures []figure.Figure) {
	if s.compared != nil {
		figures = append(figures, figure.Adjacency(s.compared...), figure.Degrees(s.compared...))
	}
	if s.paired != nil {
		figures = append(figures, figure.ColumnPairs(s.paired[0], s.paired[1]))
	}
	return figures
}

func gridOf(t figure.Table) grid {
	g := grid{Caption: t.Caption, Notes: t.Notes, Rows: make([][]gridCell, len(t.Rows))}
	for i, heading := range t.Header {
		numeric := slices.ContainsFunc(t.Rows, func(row []figure.Cell) bool { return i < len(row) && row[i].Numeric })
		g.Header = append(g.Header, gridCell{Cell: figure.Cell{Text: heading, Numeric: numeric}})
		for r, row := range t.Rows {
			cell := gridCell{Heading: heading}
			if i < len(row) {
				cell.Cell = row[i]
			}
			g.Rows[r] = append(g.Rows[r], cell)
		}
	}
	return g
}

// embedded returns a figure as an address that holds it, or "" if it cannot be drawn.
func embedded(f figure.Figure) template.URL {
	svg, err := f.Render("svg")
	if err != nil {
		return ""
	}
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))
}
