package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/report"
)

// An evaluation is what lgg evaluate prints as JSON.
type evaluation struct {
	Verdict          report.Verdict
	Leak, Borderline *bool
	Decision         report.Decision
	Advice           string
	Declared         []string
	NotTested        []string `json:"not_tested"`
}

// evaluated runs lgg evaluate, and checks that its status, its verdict and its key leak agree.
func evaluated(t *testing.T, line string) (e evaluation) {
	t.Helper()
	status, stdout, stderr := call(t.Context(), strings.Fields("evaluate --json "+line)...)
	if json.Unmarshal([]byte(stdout), &e) != nil || e.Leak == nil || e.Borderline == nil {
		t.Fatalf("lgg evaluate %s: %s%s", line, stdout, stderr)
	}
	leaks := e.Verdict == report.Leak
	check.Equal(t, "leak in "+line, *e.Leak, leaks)
	check.Equal(t, "status of "+line, status, map[bool]int{true: 3}[leaks])
	return e
}

const ofClub = " friendships.csv --node-table members.csv --label plan "

// workInClub moves to a folder with the club, whose friendships have a note each, and its plain synthetic copy in out.
func workInClub(t *testing.T) {
	t.Helper()
	members, friendships := madeup.Club(400)
	friendships = strings.Replace(strings.ReplaceAll(friendships, "\n", ",met at work\n"), "met at work", "note", 1)
	workIn(t, map[string]string{"members.csv": members, "friendships.csv": friendships})
	t.Setenv("LGG_HOME", t.TempDir())
	succeed(t, "generate mosaic"+ofClub+"--plain --seed 1 -o out")
}

func checkAbsent(t *testing.T, path string) {
	t.Helper()
	check.Is(t, check.Err(os.Lstat(path)), os.ErrNotExist)
}

func TestALeakHasItsOwnStatusAndAReportButNoHandover(t *testing.T) {
	workInClub(t)
	const itself = ofClub + "friendships.csv --synthetic-node-table members.csv"
	const line = itself + " --aspect privacy -o r.html --handover give"
	check.Equal(t, "action", evaluated(t, line).Decision.Action, report.DoNotShare)
	check.Says(t, textAt("r.html"), "Do not share.", "A leak was found.")
	status, stdout, stderr := call(t.Context(), strings.Fields("evaluate"+line)...)
	check.Equal(t, "status", status, 3)
	check.Says(t, stdout, "Do not share.", "Saved as r.html")
	check.Equal(t, "last words", strings.HasSuffix(stderr, "lgg: a leak was found, so nothing was handed over\n"), true)
	checkAbsent(t, "give")
}

func TestAHandoverHoldsTheEvaluatedFilesAndTheSheetAndNothingElse(t *testing.T) {
	workInClub(t)
	for _, stray := range []string{"notes.txt", ".DS_Store", "README.md", "old/more.csv"} {
		putFile(t, filepath.Join("out", stray), "for my eyes only")
	}
	e := evaluated(t, ofClub+"out --aspect privacy --handover give")
	check.Equal(t, "action", e.Decision.Action, report.ShareKnowing)
	check.Says(t, e.Advice, "out/notes.txt", "out/.DS_Store", "out/README.md", "out/old/more.csv")
	check.Equal(t, "files", namesIn("give"), strings.Fields("README.html friendships.csv lgg.json members.csv"))
	for _, name := range namesIn("give")[1:] {
		check.Equal(t, name, textAt("give/"+name), textAt("out/"+name))
	}
	check.Equal(t, "the copy", succeed(t, "stats give --json"), succeed(t, "stats out --json"))
	check.Says(t, refusal(t, "evaluate"+ofClub+"out -o give/report.html"), "write it elsewhere")

	succeed(t, "convert out -o out.npz")
	succeed(t, "evaluate"+ofClub+"out.npz --aspect privacy --handover give")
	check.Equal(t, "files of a second handover", namesIn("give"), strings.Fields("README.html out.npz"))
	check.Says(t, refusal(t, "evaluate"+ofClub+"out -o give/report.html"), "write it elsewhere")

	succeed(t, "evaluate"+ofClub+"out/edges.csv --synthetic-node-table out/nodes.csv --aspect privacy --handover give")
	check.Equal(t, "files that were links", namesIn("give"), strings.Fields("README.html edges.csv nodes.csv"))
	check.Equal(t, "it is a file", check.Must(os.Lstat("give/nodes.csv")).Mode().IsRegular(), true)
}

func TestAHandoverSparesOtherFilesAndNeedsATestOfPrivacy(t *testing.T) {
	workInClub(t)
	const line = "evaluate" + ofClub + "out --aspect privacy --handover "
	putFile(t, "mine/members.csv", usersText)
	putFile(t, "hidden/.secret", usersText)
	succeed(t, line+"edited")
	putFile(t, "edited/members.csv", usersText)
	succeed(t, "generate sbm"+ofClub+"-o other")
	before := contents(t, ".")
	for args, phrase := range map[string]string{
		"mine --force": "a folder of its own", "hidden": ".secret", "other": "a folder of its own",
		"out": "not apart", "out/give": "not apart", ".": "not apart", "members.csv": "not apart",
		"mine/members.csv": "not a folder", "edited": "someone has changed it",
		"give -o give/report.html": "would be handed over",
	} {
		check.Says(t, refusal(t, line+args), phrase)
	}
	check.Says(t, refusal(t, "evaluate"+ofClub+"out --aspect fidelity --handover give"), "needs privacy")
	check.Equal(t, "the files", contents(t, "."), before)
	succeed(t, line+"edited --force")
	check.Equal(t, "the forced file", textAt("edited/members.csv"), textAt("out/members.csv"))
}

func TestWhatNoTestHasSeenIsNotHandedOver(t *testing.T) {
	workInClub(t)
	edges := textAt("out/friendships.csv")
	putFile(t, "out/friendships.csv", strings.TrimSuffix(edges, "\n")+"met at work\n")
	_, body, _ := strings.Cut(edges, "\n")
	putFile(t, "bare.csv", strings.ReplaceAll(body, "\n", "met at work\n"))
	for synthetic, column := range map[string]string{
		"out": `"note"`, "bare.csv --synthetic-node-table out/members.csv": "number 3",
	} {
		line := "evaluate" + ofClub + synthetic + " --aspect privacy -o r.html --handover give"
		status, stdout, stderr := call(t.Context(), strings.Fields(line)...)
		check.Equal(t, "status", status, 1)
		check.Says(t, stdout, "could hold real data", column, "Saved as r.html")
		check.Says(t, stderr, "nothing was handed over", column)
		checkAbsent(t, "give")
	}
}

func TestAReleaseThatWasHandedOverIsStillGuaranteed(t *testing.T) {
	workInOffice(t, ampleBudget)
	judge := func(args string) evaluation { return evaluated(t, staffed+args+" --aspect privacy") }
	for _, to := range []string{"out", "out.npz", "out.csv"} {
		succeed(t, "generate topm"+staffed+"--set epsilon=1 --ledger friends -o "+to)
		judge(to + " --handover give")
		again := judge("give")
		check.Equal(t, to, again.Decision.Action, report.ShareUnderGuarantee)
		check.Equal(t, "it asks about the sheet", strings.Contains(strings.Join(again.NotTested, ""), "README"), false)
		putFile(t, "give/README.html", textAt("give/README.html")+"p0 earns 412345")
		check.Equal(t, "guaranteed with another sheet", judge("give").Verdict == report.Guaranteed, false)
		check.OK(t, os.RemoveAll("give"))
	}
}

func TestWhatAReleaseDeclaredPublicIsDisclosedAndNoLeak(t *testing.T) {
	workInOffice(t, ampleBudget)
	const options = "topm --set epsilon=1 --set public=salary,team --set keep_ids=true"
	succeed(t, "generate "+options+staffed+"--ledger friends -o out")
	e := evaluated(t, staffed+"out --aspect privacy --generator "+options)
	check.Equal(t, "verdict", e.Verdict, report.Guaranteed)
	check.Equal(t, "declared", e.Declared, []string{"the labels", `the column "salary"`, "the ids"})
	check.Says(t, e.Advice, `disclosed as declared, and is no leak: the labels, the column "salary" and the ids.`)

	succeed(t, "generate "+options+staffed+"--simulate -o simulated")
	check.Equal(t, "verdict with no ledger", evaluated(t, staffed+"simulated --aspect privacy").Verdict, report.Leak)
}

func TestNoSeedChangesTheTestsOfPrivacy(t *testing.T) {
	workInOffice(t, ampleBudget)
	succeed(t, "generate sbm"+staffed+"--seed 1 -o out")
	underSeed := func(seed string) string {
		line := "evaluate" + staffed + "out --aspect privacy --generator sbm --json --seed " + seed
		_, stdout, _ := call(t.Context(), strings.Fields(line)...)
		return stdout
	}
	first := underSeed("1")
	check.Says(t, first, "node_membership")
	check.Equal(t, "the report under another seed", underSeed("2"), first)
}
