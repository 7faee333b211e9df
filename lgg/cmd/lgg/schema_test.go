package main

import (
	"os"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

var shopFiles = map[string]string{
	"films.csv": "film_id,genre\n1,drama\n2,drama\n3,farce\n",
	"ratings.csv": "user_id,film_id,stars,day\n" +
		"1,1,5,2024-01-01\n2,1,4,2024-01-02\n2,3,1,2024-01-02\n2,3,2,2024-02-01\n",
}

func TestAGuessedSchemaIsAGraph(t *testing.T) {
	workIn(t, shopFiles)
	status, schema, _ := call(t.Context(), "schema", "films.csv", "ratings.csv")
	check.Equal(t, "status", status, 0)
	check.OK(t, os.WriteFile("graph.toml", []byte(schema), 0o666))
	check.Equal(t, "nodes", callJSON[object](t, "convert", "graph.toml", "-o", "typed", "--tables", "parquet")["nodes"],
		any(5.0))
	callJSON[object](t, "convert", "typed", "--relation", "ratings", "-o", "back.csv")
	check.Equal(t, "rows", string(check.Must(os.ReadFile("back.csv"))), shopFiles["ratings.csv"])

	for _, out := range []string{"ratings.csv", "."} {
		status, _, stderr := call(t.Context(), "convert", "graph.toml", "-o", out, "--force")
		check.Equal(t, "an input is refused: "+stderr, status, 1)
	}
	check.Equal(t, "the input", string(check.Must(os.ReadFile("films.csv"))), shopFiles["films.csv"])
}

func TestFlagsMakeATypedGraphOfOneFile(t *testing.T) {
	workIn(t, shopFiles)
	_, _, stderr := call(t.Context(), "stats", "ratings.csv")
	check.Says(t, stderr, "--two-mode")
	got := callJSON[object](t, "stats", "ratings.csv", "--two-mode", "--time", "day")
	check.Equal(t, "rows", got["edge_rows"], any(4.0))
	_, _, stderr = call(t.Context(),
		strings.Fields("stats ratings.csv --two-mode --relation ratings --relation other")...)
	check.Says(t, stderr, `"other"`)
}
