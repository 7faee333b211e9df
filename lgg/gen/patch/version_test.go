package patch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/table"
)

func TestAModelIsOfVersion2OnlyIfItsTableNeedsIt(t *testing.T) {
	for version, notation := range map[int]*table.Notation{1: nil, 2: {Positive: "$#", Decimals: 2}} {
		c := table.Column{Name: "balance", Kind: table.Real, Notation: notation}
		for v := range 100 {
			c.Reals = append(c.Reals, float64(1000*v*v+37*v)/100) // Round amounts would need version 4.
		}
		model := fitted(t, check.Must(necklace(20).WithTable(table.Table{Columns: []table.Column{c}})), 5)
		path := filepath.Join(t.TempDir(), "model.json")
		check.OK(t, model.Save(path))
		text, key := string(check.Must(os.ReadFile(path))), fmt.Sprintf(`"version": %d`, version)
		check.Says(t, text, key)
		made := check.Must(check.Must(LoadModel(path, ErdosRenyi{})).Sample(t.Context(), 100, src)).Table()
		check.Equal(t, "table", made, check.Must(model.Sample(t.Context(), 100, src)).Table())
		check.Equal(t, "notation", made.Columns[0].Notation, notation)
		check.OK(t, os.WriteFile(path, []byte(strings.Replace(text, key, `"version": 5`, 1)), 0o600))
		check.Fails(t, check.Err(LoadModel(path, ErdosRenyi{})), "version")
	}
}
