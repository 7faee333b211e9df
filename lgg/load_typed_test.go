package lgg_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
)

func TestAStandInIsReadAsItsTypedOriginalWas(t *testing.T) {
	t.Chdir(t.TempDir())
	const ratings = "day,userId,filmId\n2024-01-01,1,1\n2024-01-02,2,1\n2024-01-02,2,2\n"
	for name, text := range map[string]string{
		"real/ratings.csv": ratings, "real/films.csv": "id,maker,age\n1,a,5\n2,a,6\n",
		"real/graph.toml": `tables.user = {}
			tables.makers = {}
			tables.film.file = "films.csv"
			tables.film.id = "id"
			tables.film.links.maker = "makers"
			tables.film.columns.age = { kind = "integer", range = [0, 9] }
			tables.ratings = { file = "ratings.csv", links = { userId = "user", filmId = "film" }, time = "day" }`,
		"other/ratings.csv": ratings + "2024-03-01,3,2\n", "other/films.csv": "id,maker,age\n1,b,50\n2,,6\n",
		"untimed.csv": "source,target\n1,2\n",
	} {
		check.OK(t, os.MkdirAll(filepath.Dir(name), 0o700))
		check.OK(t, os.WriteFile(name, []byte(text), 0o600))
	}
	ctx := t.Context()
	whole, selected := check.Must(lgg.Load(ctx, "real")), check.Must(lgg.Load(ctx, "real", lgg.Relations("ratings")))
	file := check.Must(lgg.Load(ctx, "real/ratings.csv", lgg.TwoMode(), lgg.Time("day")))
	check.OK(t, lgg.SaveStandIn(ctx, whole, whole, "typed"))
	check.OK(t, lgg.SaveStandIn(ctx, file.Plain(), file, "plain"))
	read := func(source string, original *graph.Graph) string {
		g, err := lgg.LoadStandIn(ctx, source, original)
		check.OK(t, err)
		return fmt.Sprint(g.Relations(), g.Typed() && g.Relations()[0].Timed())
	}
	const three, four = "ratings: user → film, 3 rows", "ratings: user → film, 4 rows"
	check.Equal(t, "a folder without a schema", read("other", whole),
		"["+four+" film.maker: film → makers, 1 row] true")
	check.Equal(t, "one relation of it", read("other", selected), "["+four+"] true")
	check.Equal(t, "one relation of a schema", read("typed", selected), "["+three+"] true")
	check.Equal(t, "one file", read("other/ratings.csv", file), "["+four+"] true")
	check.Equal(t, "a plain copy", read("plain", file), "[] false")
	check.Equal(t, "a file with other columns", read("untimed.csv", file), "[] false")
}
