package columns_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// ring reads a ring of 300 nodes, whose table has the given header and rows after its ids, parted by tabs.
func ring(t *testing.T, header string, row func(v int) string) *graph.Graph {
	t.Helper()
	const n = 300
	edges, nodes := []byte("from,to\n"), []byte("id\t"+header+"\n")
	for v := range n {
		edges = fmt.Appendf(edges, "%d,%d\n", v, (v+1)%n)
		nodes = fmt.Appendf(nodes, "%d\t%s\n", v, row(v))
	}
	files := fstest.MapFS{"e.csv": {Data: edges}, "n.tsv": {Data: nodes}}
	g, err := graphio.ReadFS(t.Context(), files, "e.csv", graphio.Options{NodeTable: "n.tsv"})
	check.OK(t, err)
	return g
}

// imitate returns a table of n rows from a model that has been through JSON, and that JSON.
func imitate(t *testing.T, g *graph.Graph, order string, n int) (made table.Table, saved string) {
	t.Helper()
	fitted, err := columns.Options{Order: order}.Fit(t.Context(), g, none)
	check.OK(t, err)
	data := check.Must(json.Marshal(fitted))
	var model columns.Model
	check.OK(t, json.Unmarshal(data, &model))
	check.OK(t, model.Check())
	return check.Must(model.Assign(t.Context(), testgraph.Planted(n, 1), none, random.Seed(1))).Table(), string(data)
}

// moment returns times from 2012 to 2020, in no order.
func moment(v int) time.Time {
	start := time.Date(2012, 1, 1, 0, 0, 0, 0, time.FixedZone("", 60*60))
	return start.Add(time.Duration(v*7919%300*900_007) * time.Second)
}

func TestSyntheticDatesAreValidInTheOriginalsLayout(t *testing.T) {
	for _, layout := range []string{
		"01/02/06", "02Jan2006", "2006-01", "Jan-06", "2006-01-02T15:04:05-0700", "20060102150405", "200601", "15:04",
	} {
		g := ring(t, "x", func(v int) string { return moment(v).Format(layout) })
		made, _ := imitate(t, g, "", 300)
		c := made.Columns[1]
		check.Equal(t, layout+" has many values", len(c.Tally()) > 50, true)
		for v, cell := range c.Cells() {
			parsed := check.Must(time.Parse(layout, cell))
			check.Equal(t, "the offset", strings.HasSuffix(cell, "+0100"), strings.HasSuffix(layout, "-0700"))
			inRange := layout == "15:04" || parsed.Year() >= 2012 && parsed.Year() <= 2020
			check.Equal(t, cell+" is in range", inRange, true)
			check.Equal(t, "what "+cell+" stands for", check.Must(c.ParseTime(cell)).UnixMicro(), c.Integers[v])
		}
	}
}

func TestADateStandsForItsWholeDayInAnOrder(t *testing.T) {
	const zoned = "2006-01-02 15:04:05-07:00"
	for _, layouts := range [][2]string{
		{time.DateTime, time.DateOnly}, {time.DateOnly, time.DateTime}, {zoned, time.DateOnly}, {time.DateOnly, zoned},
		{time.DateOnly, "2006-01"}, {time.DateTime, "2006-01"},
	} {
		g := ring(t, "opened\tclosed", func(v int) string { // Most close at once.
			closed := moment(v).AddDate(0, 0, v%4/3*v%40)
			return moment(v).Format(layouts[0]) + "\t" + closed.Format(layouts[1])
		})
		made, _ := imitate(t, g, "opened<=closed", 300)
		together := 0
		for v := range 300 {
			opened, closed := made.Columns[1].Cell(v), made.Columns[2].Cell(v)
			shared := min(len(opened), len(closed))
			check.Equal(t, opened+" is not after "+closed, opened[:shared] <= closed[:shared], true)
			if opened[:shared] == closed[:shared] {
				together++
			}
		}
		check.Equal(t, fmt.Sprint(layouts, ": some close at once"), together > 0, true)
		if layouts[1] == time.DateOnly {
			late := ring(t, "opened\tclosed", func(v int) string {
				return moment(v).Format(layouts[0]) + "\t" + moment(v).AddDate(0, 0, -1).Format(layouts[1])
			})
			o := columns.Options{Order: "opened<=closed"}
			check.Fails(t, check.Err(o.Fit(t.Context(), late, none)), "in 300 rows")
		}
	}
}

func TestSyntheticAmountsKeepTheirMarksAndSpread(t *testing.T) {
	g := ring(t, "balance\tshare", func(v int) string {
		return fmt.Sprintf("$%d,%03d.%02d\t%d,%d %%", 1+v%7, v*31%1000, v%100, v*13%100, v%10)
	})
	made, _ := imitate(t, g, "", 300)
	for i, pattern := range []string{`^\$[1-7],\d{3}\.\d\d$`, `^\d\d?,\d %$`} {
		own, c := g.Table().Columns[i+1], made.Columns[i+1]
		for v := range c.Len() {
			check.Equal(t, c.Marked(v)+" has its marks", regexp.MustCompile(pattern).MatchString(c.Marked(v)), true)
		}
		want, got := slices.Sorted(slices.Values(own.Reals)), slices.Sorted(slices.Values(c.Reals))
		for _, rank := range []int{30, 150, 270} {
			check.Equal(t, "within 10 ranks", want[rank-10] <= got[rank] && got[rank] <= want[rank+10], true)
		}
	}
}

func TestContactsLookLikeSuchAndNoneIsReal(t *testing.T) {
	for _, c := range []struct {
		name, format, want string
		distinct           int
	}{
		{"contact", "person%d@rare-clinic.test", `^user-\d+@example\.com$`, 300},
		{"contact", "User-%d@example.com", `^userx-\d+@example\.com$`, 300},
		{"manager", "boss%d@rare-clinic.test", `^user-\d+@example\.com$`, 5},
		{"x", "+44 7123 456%03d", `^\+44 7700 900\d{3}$`, 300},
		{"x", "+44 7700 900%03d", `^\+44 1632 960\d{3}$`, 300},
		{"x", "07123 456%03d", `^07700 900\d{3}$`, 300},
		{"x", "(415) 321-4%03d", `^\(2\d\d\) 555-01\d\d$`, 300},
		{"phone", "+14153214%03d", `^\+12\d\d55501\d\d$`, 300},
		{"x", "+33 6 12 34 5%03d", `^\+33 6 39 98 \d{4}$`, 300},
		{"x", "+49 171 2345%03d", `^\+49 302 3125\d{3}$`, 300},
		{"x", "+47 912 34 %03d", `^\+999 \d{3} \d{3} \d{6}$`, 300},
		{"Tel. No.", "0171/2345%03d", `^\+999 \d{3} \d{3} \d{6}$`, 300},
		{"phone", "4153214%03d", `^999\d{12}$`, 300},
		{"phone", "4153214%03d.0", `^999\d{12}\.0$`, 300},
		{"desk", "+44 7123 456%03d", `^\+44 7700 900\d{3}$`, 5},
		{"account", "012-345-%03d", `^account-\d+$`, 300},
	} {
		g := ring(t, c.name, func(v int) string { return fmt.Sprintf(c.format, v*7%c.distinct) })
		made, saved := imitate(t, g, "", 300)
		check.Equal(t, c.format+": different values", len(made.Columns[1].Tally()), c.distinct)
		for _, cell := range made.Columns[1].Cells() {
			check.Equal(t, cell+" is like "+c.want, regexp.MustCompile(c.want).MatchString(cell), true)
		}
		for _, cell := range append(g.Table().Columns[1].Cells(), "rare-clinic") {
			check.Equal(t, "the model holds "+cell, strings.Contains(saved, cell), false)
		}
	}
}

func TestPhoneNumbersNeverRepeatNorShowARareCountry(t *testing.T) {
	g := ring(t, "phone", func(v int) string { return fmt.Sprintf("+49 171 2345%03d", v) })
	made, _ := imitate(t, g, "", 2500)
	check.Equal(t, "different numbers", len(made.Columns[1].Tally()), 2500)
	check.Says(t, made.Columns[1].Cell(2499), "+999 ")

	g = ring(t, "phone", func(v int) string {
		return map[bool]string{true: fmt.Sprintf("+33 6 12 34 56 %02d", v)}[v < 19]
	})
	made, _ = imitate(t, g, "", 300)
	check.Says(t, made.Columns[1].Tally()[0].Value, "+999 ")
}

func TestOnlyAModelThatNeedsItIsOfVersion2(t *testing.T) {
	for format, want := range map[string]int{
		"%d.3": 1, "name %d": 4, "%[1]d and %[1]d": 1, "%d%%": 2, "a%d@b.test": 2, "2%03d-05": 4, "%d.5": 4,
	} {
		g := ring(t, "x", func(v int) string { return fmt.Sprintf(format, v*7%300) })
		check.Equal(t, format, check.Must(columns.Options{}.Fit(t.Context(), g, none)).Version(), want)
	}
}

// A model of version 1 to 3 listed for each column those that it is not below.
func TestAnEarlierModelKeepsItsOrders(t *testing.T) {
	var model columns.Model
	curve := func(name, more string) string {
		return `{"name": "` + name + `", "kind": "integer", "use": "number", "groups": [0, 0], ` + more +
			`"curve": {"shares": [0, 1], "values": [0, 1000], "step": 1}}`
	}
	saved := `{"class_groups": [0], "sequence": [2, 1, 0], "columns": [` + curve("c", `"not_below": [1], `) + ", " +
		curve("b", `"not_below": [2], "missing": 0.3, `) + ", " + curve("a", "") + "]}"
	check.OK(t, json.Unmarshal([]byte(saved), &model))
	check.OK(t, model.Check())
	made := check.Must(model.Assign(t.Context(), testgraph.Planted(300, 1), none, random.Seed(1))).Table().Columns
	for v := range 300 {
		c, b, a := made[0].Floats()[v], made[1].Floats()[v], made[2].Floats()[v]
		check.Equal(t, fmt.Sprint(a, b, c, " are out of order"), a > b || b > c || a > c, false)
	}
}
