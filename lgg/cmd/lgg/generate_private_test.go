package main

import (
	"crypto/sha256"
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
	callJSON[object](t, "ledger", "edges", "--unit", "edge", "--budget", "1")
	generate := func(rest string) object {
		const topM = "generate topm edges.csv --node-table nodes.csv --label team --set epsilon=0.5 --set public=team "
		return callJSON[object](t, strings.Fields(topM+rest)...)
	}
	check.Says(t, fmt.Sprint(generate("--seed 1 --simulate -o seeded.npz")["guarantee"]), "NOT PRIVATE")
	generate("-o first --ledger edges")
	generate("-o second --ledger edges")
	check.Equal(t, "the same release", check.Must(os.ReadFile("second/nodes.csv")),
		check.Must(os.ReadFile("first/nodes.csv")))
	origin := check.Must(graphio.Read(t.Context(), "second", graphio.Options{})).Origin()
	check.Says(t, fmt.Sprint(origin), "topm The edges have edge DP with ε = 0.5", "unprotected: the labels. false")
	_, statement, _ := call(t.Context(), "ledger", "edges")
	check.Says(t, statement, "holds 1 release", "Spent edge DP with ε = 0.5")
	for line, cause := range map[string]string{
		"generate topm edges.csv -o x.npz":                                     "no default",
		"generate topm edges.csv -o x.npz --set epsilon=1 --simulate --name a": "goes in no ledger",
		"generate kanon edges.csv -o x.npz --set k=2 --ledger a":               "goes in no ledger",
	} {
		_, _, stderr := call(t.Context(), strings.Fields(line)...)
		check.Says(t, stderr, cause)
	}
}

func TestNodeEdgeDPStreamsWhatIsLargeAndRefusesToHoldWhatCannotFit(t *testing.T) {
	header := "%%%%MatrixMarket matrix coordinate pattern symmetric\n%d %[1]d 1\n2 1\n"
	workIn(t, map[string]string{"some.mtx": fmt.Sprintf(header, 6000), "many.mtx": fmt.Sprintf(header, 2_000_000)})
	t.Setenv("LGG_HOME", t.TempDir())
	callJSON[object](t, "ledger", "some", "--unit", "edge", "--budget", "1")
	line := strings.Fields("generate nodeedgedp some.mtx --set epsilon=1 -o out.csv --ledger some")
	got := callJSON[object](t, line...)
	check.Near(t, "edges", got["edges"], any(0.6125444*6000*5999/2), 15_000) // Seven standard deviations.
	first := sha256.Sum256(check.Must(os.ReadFile("out.csv")))
	check.OK(t, os.Remove("out.csv"))
	_, _, stderr := call(t.Context(), line...)
	check.Says(t, stderr, "Expect about 11,023,9", "Spent edge DP with ε = 1,")
	check.Equal(t, "the same file again", sha256.Sum256(check.Must(os.ReadFile("out.csv"))), first)
	callJSON[object](t, strings.Fields("generate nodeedgedp some.mtx --set epsilon=1 -o trial.csv --simulate")...)
	check.Says(t, string(check.Must(os.ReadFile("trial.csv"))[:60]), "source,target,NOT PRIVATE")
	_, _, stderr = call(t.Context(),
		strings.Fields("generate nodeedgedp many.mtx --set epsilon=1 -o out.npz --simulate")...)
	check.Says(t, stderr, "not enough memory", "can stream")
}
