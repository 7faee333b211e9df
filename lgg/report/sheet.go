package report

import (
	"bytes"
	_ "embed" // For the sheet.
	"html/template"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A release that was handed over is known again only if its sheet is the same to the last byte.
// So the template stands alone, and what it writes for a release should not change.
//
//go:embed sheet.html
var sheetSource string

var sheetTemplate = template.Must(template.New("").Parse(sheetSource))

// A dataSheet is all that the page which travels with a synthetic graph can show.
type dataSheet struct {
	Mark template.HTML

	// These depend on the synthetic graph alone.
	Method                   string
	Records, Links, Features string
	Columns                  [][2]string // The name and the kind of each.
	Files                    []source
	Hides, Meaning, Promise  string // Of a guarantee that a ledger confirms.
	Claimed                  bool   // Whether the files say that they are a release.

	// These are coarse outcomes of tests on the original. A release has none, since its guarantee does not cover them.
	Version string
	Caveats []string
	Uses    []useGroup
}

var plainKinds = map[table.Kind]string{
	table.Integer: "whole numbers", table.Real: "numbers", table.Boolean: "yes or no", table.Date: "dates",
	table.Category: "categories", table.Text: "text",
}

func (r *Report) sheet() ([]byte, error) {
	g := r.synthetic
	s := dataSheet{
		Mark: sharing.SheetMark, Method: g.Origin().Method, Files: r.sources,
		Records: prose.Count(g.NumNodes(), "record"), Links: prose.Count(g.NumEdges(), "link"),
	}
	if g.HasOwnFeatures() {
		s.Features = prose.Count(g.Features().Cols, "numeric feature")
	}
	for _, c := range g.Table().Columns {
		s.Columns = append(s.Columns, [2]string{c.Name, plainKinds[c.Kind]})
	}
	if g.Typed() {
		s.describeTables(g)
	}
	s.Claimed = g.Origin().Released()
	if r.Release != nil { // The ledger's name and total are the owner's business.
		s.Hides, s.Meaning, s.Promise = hides(r.Release.Guarantee), r.Release.Guarantee.Meaning(), r.Release.Promise
	} else if !s.Claimed {
		s.Version, s.Caveats, s.Uses = lggbench.Version()[:12], r.publicCaveats(), groupUses(r.publicUses())
	}
	var text bytes.Buffer
	err := sheetTemplate.Execute(&text, s)
	return text.Bytes(), err
}

func (r *Report) publicCaveats() (sentences []string) {
	if r.Borderline {
		sentences = append(sentences, "That result was borderline.")
	}
	if r.hasUntestedWeights() {
		sentences = append(sentences, "The links' weights were not tested.")
	}
	return append(sentences, r.protection()...)
}

// publicUses leaves out each fault that names a column or a table which only the original has.
func (r *Report) publicUses() []Use {
	shown := map[string]bool{}
	for _, name := range namesOf(r.synthetic) {
		shown[name] = true
	}
	withheld := slices.DeleteFunc(namesOf(r.original), func(name string) bool { return shown[name] })
	uses := slices.Clone(r.Decision.Uses)
	for i, use := range uses {
		uses[i].Faults = slices.DeleteFunc(slices.Clone(use.Faults), func(fault string) bool {
			return slices.ContainsFunc(withheld, func(name string) bool {
				return strings.Contains(fault, prose.Quote(name))
			})
		})
	}
	return uses
}

// vouchForSheet withdraws a release's guarantee if its folder has a sheet which is not exactly that release's.
func (r *Report) vouchForSheet() error {
	paths := r.synthetic.Files().Paths
	if r.Release == nil || paths == nil {
		return nil
	}
	path := filepath.Join(paths[0], sharing.SheetName)
	info, err := os.Lstat(path)
	if err != nil {
		return nil //nolint:nilerr // It has no sheet.
	}
	want, err := r.sheet()
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		found, _ := sys.ReadFile(path, int64(len(want))+1) // What is longer, or cannot be read, is not the sheet.
		r.hasOwnSheet = bytes.Equal(found, want)
	}
	if !r.hasOwnSheet {
		r.Release = nil
	}
	return nil
}
