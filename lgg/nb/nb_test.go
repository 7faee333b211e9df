package nb_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/nb"
)

func ExampleShow() {
	nb.Show(nb.Must(graph.Parse("a-b-c")), 7)
	// Output:
	// Graph  Nodes  Edges  Features  Classes  Labelled  Train / validation / test
	// graph      3      2         0        0         0  no split
	//
	// Nodes and edges of graph
	// 7
}

func TestParamsTakeTheTypeOfTheirFallback(t *testing.T) {
	t.Setenv("LGG_PARAM_x", "[1, 2]")
	check.Equal(t, "list", nb.Param("x", []int{9}), []int{1, 2})
	check.Equal(t, "text", nb.Param("x", ""), "[1, 2]")
	t.Setenv("LGG_PARAM_bare", "1, 2")
	check.Equal(t, "a bare list", nb.Param("bare", []int{9}), []int{1, 2})
	check.Equal(t, "a bare list of text", nb.Param("bare", []string(nil)), []string{"1", "2"})
	type preset string
	check.Equal(t, "a named kind of text", nb.Param("x", preset("")), "[1, 2]")
	check.Equal(t, "fallback", nb.Param("y", 9), 9)
}

func ExampleByProfile() {
	profile := nb.Param("profile", "quick")
	nb.Show(nb.ByProfile(profile, "one seed", "five seeds"), nb.ByProfile("paper", 1, 5))
	// Output:
	// one seed
	// 5
}

func TestAMisspeltProfileEndsTheCell(t *testing.T) {
	nb.ByProfile(nb.Param("profile", "quick"), 1, 2)
	if _, isCell := os.LookupEnv("LGG_PARAM_profile"); isCell {
		return
	}
	cell := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	cell.Env = append(os.Environ(), "LGG_PARAM_profile=papr")
	output, err := cell.CombinedOutput()
	check.Fails(t, err, "exit status 1")
	check.Says(t, string(output), `lgg: there is no profile "papr"`, "choose from quick, paper")
}
