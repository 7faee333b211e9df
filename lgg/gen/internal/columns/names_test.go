package columns_test

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// cellsOf returns a column of integers if its cells are such, and otherwise one of text.
func cellsOf(name string, rows int, cell func(v int) string) table.Column {
	texts, numbers := table.Column{Name: name, Kind: table.Text}, table.Column{Name: name, Kind: table.Integer}
	for v := range rows {
		x, _ := strconv.ParseInt(cell(v), 10, 64)
		texts.Texts, numbers.Integers = append(texts.Texts, cell(v)), append(numbers.Integers, x)
	}
	if slices.Equal(numbers.Cells(), texts.Texts) {
		return numbers
	}
	return texts
}

func asCategory(c table.Column) table.Column {
	levels, of := c.Distinct()
	c = table.Column{Name: c.Name, Kind: table.Category, Levels: levels}
	for _, level := range of {
		c.Integers = append(c.Integers, int64(level))
	}
	return c
}

// A copier samples a table from a model that has been through JSON.
type copier struct {
	saved string
	model columns.Model
}

// copierOf fits a table whose first column has its ids.
func copierOf(t *testing.T, o columns.Options, g *graph.Graph, known given.Rows, cs ...table.Column) (c copier) {
	t.Helper()
	g = check.Must(check.Must(g.WithIDs(cs[0].Cells())).WithTable(table.Table{Columns: cs, ID: cs[0].Name}))
	c.saved = string(check.Must(json.Marshal(check.Must(o.Fit(t.Context(), g, known)))))
	check.OK(t, json.Unmarshal([]byte(c.saved), &c.model))
	check.OK(t, c.model.Check())
	return c
}

func (c copier) on(t *testing.T, g *graph.Graph) []table.Column {
	t.Helper()
	return check.Must(c.model.Assign(t.Context(), g, none, random.Seed(1))).Table().Columns
}

func apart(n int) *graph.Graph { return check.Must(graph.New(n, nil)) }

// plainly returns the set of some values without case, punctuation or leading zeros.
func plainly(cells []string) map[string]bool {
	set, isMark := map[string]bool{}, func(r rune) bool { return strings.ContainsRune(" -_.@", r) }
	for _, cell := range cells {
		words := strings.FieldsFunc(strings.ToLower(cell), isMark)
		set[strings.TrimLeft(strings.Join(words, ""), "0")] = true
	}
	return set
}

func checkDisjoint(t *testing.T, what string, a, b []string) {
	t.Helper()
	others := plainly(b)
	for value := range plainly(a) {
		if others[value] {
			t.Fatalf("%s: both have %s", what, value)
		}
	}
}

// scattered returns different numbers below a limit, in no order.
func scattered(limit int64) func(v int) int64 {
	rng, seen := random.Seed(1).Rand(), map[int64]bool{}
	var numbers []int64
	return func(v int) int64 {
		for len(numbers) <= v {
			if x := rng.Int64N(limit); !seen[x] {
				numbers, seen[x] = append(numbers, x), true
			}
		}
		return numbers[v]
	}
}

func TestIDsKeepTheirFormAndNoneIsRealAtAnyScale(t *testing.T) {
	const n = 600
	five, three, wide, word := scattered(90_000), scattered(26*26*26), scattered(math.MaxInt32), scattered(1<<62)
	tight := scattered(9000)
	for _, c := range []struct {
		form string
		id   func(v int) string
	}{
		{`C[1-9]\d{4}`, func(v int) string { return fmt.Sprintf("C%d", 10_000+v) }},
		{`C[1-9]\d{4}`, func(v int) string { return fmt.Sprintf("C%d", 10_000+five(v)) }},
		{`[1-9]\d{3}`, func(v int) string { return fmt.Sprint(1000 + tight(v)) }},
		{`ACC-\d{6}`, func(v int) string { return fmt.Sprintf("ACC-%06d", v+1) }},
		{`\d{5}`, func(v int) string { return fmt.Sprintf("%05d", five(v)) }},
		{`user_\d+`, func(v int) string { return fmt.Sprintf("user_%d", v) }},
		{`P\d{4}`, func(v int) string { return fmt.Sprintf("P%03d", v) }}, // No room is left among three digits.
		{`\d{1,9}|1\d{9}|2[01]\d{8}`, func(v int) string { return fmt.Sprint(wide(v)) }},
		{`[1-9]\d{9}`, func(v int) string { return fmt.Sprint(4_000_000_000 + v) }},
		{`[A-Z]{3}`, func(v int) string {
			return fmt.Sprintf("%c%c%c", 'A'+three(v)%26, 'A'+three(v)/26%26, 'A'+three(v)/676)
		}},
		{`[CB]-\d\d-\d{3}`, func(v int) string {
			return fmt.Sprintf("%c-%02d-%03d", "CB"[v%2], five(v)/1000, five(v)%1000)
		}},
		{`[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}`, func(v int) string {
			a, b := word(v), word(n+v)
			return fmt.Sprintf("%08x-%04x-4%03x-%04x-%012x", a>>30, a&0xffff, a>>16&0xfff, 0x8000|b>>48, b&(1<<48-1))
		}},
		{`customer-\d+`, func(v int) string { return name(v%300) + strings.Repeat("en", v/300) }},
	} {
		ids := cellsOf("customer_id", n, c.id)
		fitted := copierOf(t, columns.Options{}, apart(ids.Len()), none, ids)
		made, form := fitted.on(t, apart(n))[0], regexp.MustCompile("^("+c.form+")$")
		check.Equal(t, c.form+": kind", made.Kind, ids.Kind)
		if at := slices.IndexFunc(made.Cells(), func(id string) bool { return !form.MatchString(id) }); at >= 0 {
			t.Errorf("%s is not like %s", made.Cell(at), c.form)
		}
		many := fitted.on(t, apart(105*n))[0].Cells()
		check.Equal(t, c.form+": different ids", len(plainly(many)), len(many))
		checkDisjoint(t, c.form, many, ids.Cells())
		long := slices.DeleteFunc(ids.Cells(), func(id string) bool { return len(strings.Trim(id, "0")) < 4 })
		checkDisjoint(t, c.form+" in the model", regexp.MustCompile(`[\w -]+`).FindAllString(fitted.saved, -1), long)
	}
}

func TestAFormThatFewPeopleShareIsNotKept(t *testing.T) {
	ids := cellsOf("id", 300, serial)
	invoices := cellsOf("invoice", 300, func(v int) string { return fmt.Sprintf("BERG-%04d", v) })
	for people, kept := range map[int32]bool{19: false, 20: true} {
		known := given.Rows{Count: 300, People: given.People{make([]int32, 300)}}
		for v := range int32(300) {
			known.People[0][v] = v % people
		}
		saved := copierOf(t, columns.Options{}, apart(300), known, ids, invoices).saved
		check.Equal(t, fmt.Sprint("the form of ", people), strings.Contains(saved, "BERG"), kept)
	}
}

func TestTablesShareMadeUpValuesOnlyWhereTheRealOnesDid(t *testing.T) {
	customers, accounts := cellsOf("customer_id", 300, serial), cellsOf("account_id", 900, func(v int) string {
		return strconv.Itoa(1000 + v)
	})
	cards := cellsOf("card_id", 200, badge)
	own := cellsOf("email", 300, func(v int) string { return fmt.Sprintf("User%d@bank.test", v) })
	branches := cellsOf("email", 900, func(v int) string { return fmt.Sprintf("desk%d@bank.test", v) })
	o := columns.Options{Taken: columns.NewTaken(customers, accounts, cards, own, branches)}
	var made [3][]table.Column
	for i, cs := range [][]table.Column{{customers, own}, {cards}, {
		accounts, branches,
		asCategory(cellsOf("x", 900, func(v int) string { return badge(v % 10) })),
		cellsOf("main_customer_id", 900, func(v int) string { return serial(v % 100) }),
		asCategory(cellsOf("alerts", 900, func(v int) string { return own.Cell(v % 30) })),
	}} {
		made[i] = copierOf(t, o, apart(cs[0].Len()), none, cs...).on(t, apart(20*cs[0].Len()))
	}
	secrets := slices.Concat(customers.Cells(), accounts.Cells(), cards.Cells(), own.Cells(), branches.Cells())
	for _, c := range slices.Concat(made[:]...) {
		checkDisjoint(t, c.Name, c.Cells(), secrets)
	}
	checkDisjoint(t, "ids", made[0][0].Cells(), made[2][0].Cells())
	checkDisjoint(t, "addresses", made[0][1].Cells(), made[2][1].Cells())
	for i, key := range []table.Column{made[1][0], made[0][0], made[0][1]} {
		c, keys := made[2][2+i], plainly(key.Cells())
		for value := range plainly(c.Cells()) {
			check.Equal(t, c.Name+" names a row by "+value, keys[value], true)
		}
	}
}

func TestAPlaceholderInTextIsNoName(t *testing.T) {
	notes := cellsOf("note", 300, func(v int) string { return []string{"NA", name(v), name(v)}[v%3] })
	made := copierOf(t, columns.Options{}, apart(300), none, cellsOf("id", 300, serial), notes).on(t, apart(300))
	check.Equal(t, "notes", len(wholeCells(made[1])), 200)
	check.Says(t, wholeCells(made[1])[0], "note-")
}

// targetsIn returns the row that each cell names, or -1.
func targetsIn(c, key table.Column) []int {
	keys, targets := key.Cells(), make([]int, c.Len())
	for v := range targets {
		targets[v] = slices.Index(keys, c.Cell(v))
	}
	return targets
}

func TestAHierarchyHasNoCycleAndItsTwoColumnsAgree(t *testing.T) {
	for span, top := range map[int]int{1: -1, 3: 0, 5: -1, 30: 0} {
		boss := func(spell func(int) string) func(int) string {
			return func(v int) string {
				if v == 0 && top < 0 {
					return ""
				}
				return spell(max(0, v-1) / span)
			}
		}
		g := staff(t, sparse, "email\tmanager_id\tmanager_email", func(v int) string {
			return address(v) + "\t" + boss(sparse)(v) + "\t" + boss(address)(v)
		})
		for _, n := range []int{10, 300, 700} {
			made, _ := imitate(t, g, "", n)
			managers := targetsIn(made.Columns[2], made.Columns[0])
			check.Equal(t, "by address", targetsIn(made.Columns[3], made.Columns[1]), managers)
			for v := range n {
				steps := 0
				for ; steps <= n && managers[v] >= 0 && (managers[v] != v || top < 0); steps++ {
					v = managers[v]
				}
				if steps > n {
					t.Fatalf("with %d reports each, %d rows have a cycle", span, n)
				}
			}
		}
	}
}

func TestOutsidersHaveOneNameInEveryColumn(t *testing.T) {
	g := staff(t, serial, "doctor_id\tdoctor_name\tbilling\tpost", func(v int) string {
		return strings.Join([]string{sparse(v % 60), name(v % 60), address(v % 7), address(v%7 + v/240*7)}, "\t")
	})
	made, _ := imitate(t, g, "", 300)
	doctors, same := map[[2]string]bool{}, 0
	for v := range 300 {
		doctors[[2]string{made.Columns[1].Cell(v), made.Columns[2].Cell(v)}] = true
		if made.Columns[3].Cell(v) == made.Columns[4].Cell(v) {
			same++
		}
	}
	check.Equal(t, "doctors", len(doctors), 60)
	check.Near(t, "rows with one address twice", float64(same), 240, 15)
}

func TestATargetIsANeighbourAsOftenAsItWas(t *testing.T) {
	const n = 1000
	g := testgraph.Planted(n, 1)
	nearShare := func(g *graph.Graph, cs []table.Column) (share float64) {
		for v, target := range targetsIn(cs[1], cs[0]) {
			if target >= 0 && g.HasEdge(v, target) {
				share += 1.0 / n
			}
		}
		return share
	}
	for _, tenths := range []int{0, 3, 7, 10} {
		cs := []table.Column{cellsOf("id", n, badge), cellsOf("referred_by", n, func(v int) string {
			if around := g.Neighbors(v); v%10 < tenths && len(around) > 0 {
				return badge(int(around[v%len(around)]))
			}
			return badge((v*v + 500) % n)
		})}
		other := testgraph.Planted(n, 2)
		made := copierOf(t, columns.Options{}, g, none, cs...).on(t, other)
		check.Near(t, fmt.Sprint(tenths, " in ten"), nearShare(other, made), nearShare(g, cs), 0.05)
	}
}

func TestADamagedFormIsRefused(t *testing.T) {
	saved := copierOf(t, columns.Options{}, apart(300), none, cellsOf("id", 300, badge)).saved
	for _, damage := range []string{`"runs":[[-1,5],`, `"places":["a",""],"runs":[`, `"width":999,"runs":[`} {
		var model columns.Model
		check.OK(t, json.Unmarshal([]byte(strings.Replace(saved, `"runs":[`, damage, 1)), &model))
		check.Fails(t, model.Check(), "damaged")
	}
}

func TestNoRuleHoldsAnotherTablesIDs(t *testing.T) {
	customers := cellsOf("customer_id", 300, badge)
	saved := copierOf(t, columns.Options{Taken: columns.NewTaken(customers)}, apart(300), given.Rows{Count: 300},
		cellsOf("id", 300, serial),
		asCategory(cellsOf("teller", 300, func(v int) string { return badge(3 + v%6) })),
		asCategory(cellsOf("desk", 300, func(v int) string { return []string{"east", "west", "north"}[v%3] })),
	).saved
	for v := range 9 {
		check.Equal(t, badge(v), strings.Contains(saved, badge(v)), false)
	}
}
