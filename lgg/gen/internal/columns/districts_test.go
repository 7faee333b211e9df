package columns_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// home returns a town of 48 people, and one of its six districts. The last 60 people share one, in a further town.
func home(v int) (town, district int) {
	if v >= 240 {
		return 5, 0
	}
	return v % 5, v / 5 % 6
}

var postcodes = map[string]func(town, district int) string{
	`^(\d\d)\d{3}$`:           func(town, d int) string { return fmt.Sprintf("%d%d%02d", 31+7*town, d, 11*d+town) },
	`^(0\d)\d{3}$`:            func(town, d int) string { return fmt.Sprintf("0%d%d%02d", 1+town, d, 11*d+town) },
	`^([A-Z]S)\d \d[A-Z]{2}$`: func(town, d int) string { return fmt.Sprintf("%cS%d 4%cX", 'B'+town, d, 'K'+d) },
}

func TestRareCodesKeepTheirFormTheirVarietyAndTheirTown(t *testing.T) {
	for pattern, postcode := range postcodes {
		g, form := ring(t, "postcode\ttown\tlatitude", func(v int) string {
			town, district := home(v)
			return fmt.Sprintf("%s\ttown %d\t5%[2]d.%d7", postcode(town, district), town, district)
		}), regexp.MustCompile(pattern)
		annealed, saved := imitate(t, g, "", 600)
		known, own := given.Rows{Count: 300}, table.Table{Columns: g.Table().Columns[1:]}
		trees := check.Must(columns.Options{}.FitRows(t.Context(), own, known))
		for _, made := range []table.Table{annealed, check.Must(trees.Draw(t.Context(), known, random.Seed(1)))} {
			codes, towns := check.Must(made.Column("postcode")), check.Must(made.Column("town"))
			check.Equal(t, "the kind", codes.Kind, own.Columns[0].Kind)
			check.Equal(t, "different codes", len(codes.Tally()), 31)
			for row, code := range codes.Cells() {
				town := int(towns.Cell(row)[len("town ")] - '0')
				check.Equal(t, code+" has the form", form.MatchString(code), true)
				check.Equal(t, "the start of a code in "+towns.Cell(row), code[:2], postcode(town, 0)[:2])
				if town == 5 {
					latitude := check.Must(made.Column("latitude")).Cell(row)
					check.Equal(t, "the common code", []string{code, latitude}, []string{postcode(5, 0), "55.07"})
				}
			}
		}
		for v := range 30 {
			rare := regexp.MustCompile(`\b` + postcode(home(v)) + `\b`)
			check.Equal(t, "a rare code in the model", rare.FindString(saved), "")
		}
	}
}

func TestRareCodesOfTownsThatAreRareTooKeepToOneTown(t *testing.T) {
	g := ring(t, "zip\ttown", func(v int) string {
		if v < 180 {
			return fmt.Sprintf("%d\ttown %d", 10_000+v%18*4567, v%3)
		}
		return fmt.Sprintf("%d\tvillage %d", 10_001+v%12*4567, v%12)
	})
	made, _ := imitate(t, g, "", 300)
	towns := map[string]string{}
	for row, code := range made.Columns[1].Cells() {
		if towns[code] == "" {
			towns[code] = made.Columns[2].Cell(row)
		}
		check.Equal(t, code, []any{len(code), made.Columns[2].Cell(row)}, []any{5, towns[code]})
	}
	check.Near(t, "different codes", float64(len(towns)), 30, 2)
}

func TestTwoColumnsOfOneCodeStayEqual(t *testing.T) {
	g := ring(t, "billing_zip\tshipping_zip", func(v int) string { return sparse(v%30) + "\t" + sparse(v%30) })
	made, _ := imitate(t, g, "", 300)
	check.Equal(t, "codes", made.Columns[1].Cells(), made.Columns[2].Cells())
}
