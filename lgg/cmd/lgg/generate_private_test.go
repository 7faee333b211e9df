package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
)

func TestGenerateReleasesAPrivateGraphOnceAndSavesItsPromise(t *testing.T) {
	workIn(t, club)
	t.Setenv("LGG_HOME", t.TempDir())
	generate := func(rest string) object {
		return callJSON[object](t, strings.Fields("generate topm edges.csv --node-table nodes.csv --label team --set epsilon=0.5 "+rest)...)
	}
	check.Says(t, fmt.Sprint(generate("--seed 1 -o seeded.npz")["guarantee"]), "NOT PRIVATE")
	generate("-o first")
	generate("-o second")
	check.Equal(t, "the same release", check.Must(os.ReadFile("second/nodes.csv")), check.Must(os.ReadFile("first/nodes.csv")))
	origin := check.Must(graphio.Read(t.Context(), "second", graphio.Options{})).Origin()
	check.Says(t, fmt.Sprint(origin), "topm The edges have edge DP with ε = 0.5", "unprotected. false")
	_, statement, _ := call(t.Context(), "ledger", "edges")
	check.Says(t, statement, "holds 1 release", "Spent edge DP with ε = 0.5")
	for line, cause := range map[string]string{
		"generate topm edges.csv -o x.npz":                                   "no default",
		"generate topm edges.csv -o x.npz --set epsilon=1 --seed 1 --name a": "goes in no ledger",
		"generate kanon edges.csv -o x.npz --set k=2 --ledger a":             "goes in no ledger",
	} {
		_, _, stderr := call(t.Context(), strings.Fields(line)...)
		check.Says(t, stderr, cause)
	}
}

func TestNodeEdgeDPStreamsWhatIsLargeAndRefusesToHoldWhatCannotFit(t *testing.T) {
	header := "%%%%MatrixMarket matrix coordinate pattern symmetric\n%d %[1]d 1\n2 1\n"
	workIn(t, map[string]string{"some.mtx": fmt.Sprintf(header, 6000), "many.mtx": fmt.Sprintf(header, 2_000_000)})
	t.Setenv("LGG_HOME", t.TempDir())
	line := strings.Fields("generate nodeedgedp some.mtx --set epsilon=1 -o out.csv")
	got := callJSON[object](t, line...)
	check.Near(t, "edges", got["edges"], any(0.6125444*6000*5999/2), 15_000) // Seven standard deviations.
	size := check.Must(os.Stat("out.csv")).Size()
	_, _, stderr := call(t.Context(), line...)
	check.Says(t, stderr, "Expect about 11,023,9", "keeps no copy")
	check.Equal(t, "the file's size", check.Must(os.Stat("out.csv")).Size(), size)
	_, _, stderr = call(t.Context(), strings.Fields("generate nodeedgedp many.mtx --set epsilon=1 -o out.npz")...)
	check.Says(t, stderr, "not enough memory", "can stream")
}
