package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

func TestGenerateTakesParametersByHand(t *testing.T) {
	workIn(t, nil)
	callJSON[object](t, "generate", "sbm", "--nodes", "9", "--set", "sizes=[4,5]", "--set", "density=[[1,0],[0,1]]",
		"-o", "cliques")
	got := callJSON[object](t, "stats", "cliques")
	check.Equal(t, "two cliques", []any{got["edges"], got["triangles"], got["edge_homophily"]},
		[]any{6.0 + 10, 4.0 + 10, 1.0})
	check.Says(t, fmt.Sprint(callJSON[[]object](t, "list", "generators")[0]["parameters"]), "density")
}

func TestShardsHoldTheEdgesOfTheWholeStreamAndOfTheSavedGraph(t *testing.T) {
	workIn(t, nil)
	for _, source := range []string{"--set edges_per_node=3", "gostd"} {
		generate := func(flags string) object {
			return callJSON[object](t, strings.Fields("generate trilliong --nodes 9000 --seed 5 "+source+" "+flags)...)
		}
		rows := func(name string) string {
			rows, hasHeader := strings.CutPrefix(string(check.Must(os.ReadFile(name))), "source,target\n")
			check.Equal(t, name+" has a header and rows", hasHeader && rows != "", true)
			return rows
		}
		whole := generate("-o whole.csv")
		generate("-o first.csv --shard 0/2")
		generate("-o second.csv --shard 1/2")
		check.Equal(t, "the shards are the whole", rows("first.csv")+rows("second.csv") == rows("whole.csv"), true)
		generate("-o packed.tsv.gz")
		generate("-o held.npz")
		held := callJSON[object](t, "stats", "held.npz")
		for _, name := range []string{"whole.csv", "packed.tsv.gz"} {
			read := callJSON[object](t, "stats", name)
			check.Equal(t, name+"'s edges and triangles", []any{read["edges"], read["triangles"]},
				[]any{whole["edges"], held["triangles"]})
		}
	}
}

func TestGenerateSaysWhatIsWrongAndWritesNothing(t *testing.T) {
	workIn(t, nil)
	for line, phrase := range map[string]string{
		"ba -o x.csv":                                   "with --nodes",
		"ab --nodes 9 -o x.csv":                         "choose from sbm",
		"ba --nodes 9 --label team -o x.csv":            "none is named",
		"ba --nodes 9 --set rank=2 -o x.csv":            "choose from links",
		"ba gostd --set links=2 -o x.csv":               "name no GRAPH",
		"sbm --nodes 9 --set sizes=[1,2,3] -o x.csv":    "matrix of 3 by 3",
		"ba --nodes 9 --shard 0/2 -o x.csv":             "--shard needs trilliong",
		"trilliong --nodes 9 --shard 0/2 -o x.npz":      "ends in .csv",
		"trilliong --nodes 9 --shard 2/2 -o x.csv":      "numbered from 0/k",
		"trilliong --nodes 9 --set noise=2 -o x.csv":    "noise must be",
		"trilliong --nodes 3000000000 -o x.csv":         "from 1 to 2147483647 nodes",
		"trilliong --nodes 2000000000 -o x.npz":         "can stream to a file",
		"ba --nodes 2000000000 --set links=99 -o x.csv": "needs about 8840.0 GB",
	} {
		status, stdout, stderr := call(t.Context(), strings.Fields("generate "+line)...)
		check.Equal(t, line, []any{status, stdout, strings.Count(stderr, "\n")}, []any{1, "", 1})
		check.Says(t, stderr, phrase)
	}
	check.Equal(t, "files", len(check.Must(os.ReadDir("."))), 0)
}

func TestASavedModelDrawsTheSameGraphWithoutTheOriginal(t *testing.T) {
	workIn(t, club)
	fitted := callJSON[object](t, "generate", "mosaic", "gostd", "-o", "a.csv", "--nodes", "300", "--save-model",
		"m.json")
	drawn := callJSON[object](t, "generate", "mosaic", "--model", "m.json", "-o", "b.csv", "--nodes", "300", "--seed",
		"1")
	check.Equal(t, "edges", check.Must(os.ReadFile("b.csv")), check.Must(os.ReadFile("a.csv")))
	check.Equal(t, "guarantee", drawn["guarantee"], fitted["guarantee"])
	for args, says := range map[string]string{
		"cgt --model m.json": "not of cgt", "mosaic gostd --model m.json": "takes no GRAPH",
		"sbm gostd --save-model x.json":                  "--save-model needs",
		"mosaic gostd --save-model edges.csv":            "edges.csv would be lost",
		"topm gostd --set epsilon=1 --save-model x.json": "--save-model needs",
	} {
		_, _, stderr := call(t.Context(), strings.Fields("generate -o c.csv "+args)...)
		check.Says(t, stderr, says)
	}
}
