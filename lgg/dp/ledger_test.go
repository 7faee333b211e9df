package dp_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/versioned"
	"github.com/lgg-go/lggbench/lgg/random"
)

func edgeDP(epsilon float64) dp.Guarantee { return dp.Guarantee{Unit: dp.Edge, Epsilon: epsilon} }

// starsAt has noise so wide on the wide graph that two draws all but never agree.
func starsAt(epsilon float64) dp.Request {
	return dp.Request{Query: dp.Stars(20), Mechanism: dp.Laplace{}, Epsilon: epsilon}
}

var wide = testgraph.Own(star(100))

func newLedger(t *testing.T, budgets ...dp.Guarantee) *dp.Ledger {
	t.Helper()
	t.Setenv("LGG_HOME", t.TempDir())
	return check.Must(dp.OpenLedger(t.Context(), "test", budgets...))
}

func ledgerPath() string {
	return filepath.Join(os.Getenv("LGG_HOME"), "ledgers", "test.ledger", "ledger.json")
}

func spent(l *dp.Ledger) float64 { return check.Must(l.Statement()).Spent(dp.Edge).Epsilon }

func TestBudgetsFillExactly(t *testing.T) {
	ctx := t.Context()
	l := newLedger(t, edgeDP(0.3))
	check.Must(l.Release(ctx, "first", wide, starsAt(0.1)))
	check.Fails(t, check.Err(l.Release(ctx, "greedy", wide, starsAt(math.Nextafter(0.2, 1)))), "only ε = 0.2 is left")
	check.Must(l.Release(ctx, "second", wide, starsAt(0.2)))
	check.Is(t, check.Err(l.Release(ctx, "third", wide, starsAt(dp.MinEpsilon))), dp.ErrInsufficientBudget)
	check.Equal(t, "spent", spent(l), 0.3)
	check.Says(t, check.Must(l.Statement()).String(), "holds 2 releases", "of a budget of ε = 0.3; ε = 0 is left",
		`"second": 20-stars by laplace`)
}

func TestANamedReleaseIsDrawnAndChargedOnce(t *testing.T) {
	ctx := t.Context()
	l := newLedger(t, edgeDP(4))
	for i, name := range []string{"a name", ""} {
		first := check.Must(l.Release(ctx, name, wide, starsAt(1)))
		again := check.Must(check.Must(dp.OpenLedger(ctx, "test", edgeDP(4))).Release(ctx, name, wide, starsAt(1)))
		check.Equal(t, "the answer", again.String(), first.String())
		check.Equal(t, "private", first.Private, true)
		check.Equal(t, "spent", spent(l), float64(i+1))
	}
	other := check.Must(wide.WithoutEdge("0", "1"))
	for phrase, err := range map[string]error{
		"was of 20-stars by laplace under edge DP with ε = 1": check.Err(l.Release(ctx, "a name", wide, starsAt(0.5))),
		"another graph": check.Err(l.Release(ctx, "a name", other, starsAt(1))),
	} {
		check.Is(t, err, dp.ErrNameTaken)
		check.Fails(t, err, phrase)
	}
	check.Is(t, check.Err(l.Release(ctx, "", other, starsAt(1))), dp.ErrOtherGraph)
	check.OK(t, l.AcceptVersion(ctx, "May", other))
	check.Must(l.Release(ctx, "", other, starsAt(1)))
	releases := check.Must(l.Statement()).Releases
	check.Equal(t, "releases", len(releases), 3)
	check.Equal(t, "fresh noise", releases[0].Answer.Count.Cmp(releases[1].Answer.Count) != 0, true)

	for _, g := range []*graph.Graph{wide, wide.Shuffled(random.Seed(1)).WithName("a copy")} {
		check.Must(l.Release(ctx, "renumbered", g, starsAt(1)))
	}
	check.Equal(t, "spent", spent(l), 4)
}

func TestBadEpsilonsSpendNothing(t *testing.T) {
	ctx := t.Context()
	l := newLedger(t, edgeDP(1))
	before := check.Must(os.ReadFile(ledgerPath()))
	for _, epsilon := range []float64{math.NaN(), 0, -0.5, math.Inf(1)} {
		check.Fails(t, check.Err(l.Release(ctx, "bad", wide, starsAt(epsilon))), "ε must be")
		check.Fails(t, l.SetBudget(ctx, edgeDP(epsilon)), "ε must be")
	}
	check.Fails(t, check.Err(l.Release(ctx, "\xff", wide, starsAt(1))), "UTF-8")
	check.Equal(t, "the file", check.Must(os.ReadFile(ledgerPath())), before)
}

func TestOnlyPracticeLedgersForget(t *testing.T) {
	ctx := t.Context()
	l := newLedger(t, edgeDP(1))
	practice := check.Must(dp.PracticeLedger(ctx, "test", edgeDP(1)))
	check.Must(l.Release(ctx, "", wide, starsAt(1)))
	check.Fails(t, check.Err(practice.Release(ctx, "", wide, starsAt(0.5))), "practice is for the public datasets")
	answer := check.Must(practice.Release(ctx, "", kite, starsAt(0.5)))
	check.Says(t, answer.String()+string(check.Must(json.Marshal(answer))), "NOT PRIVATE: a practice run",
		`"private":false,"practice":true`)
	check.Fails(t, l.Reset(ctx), "not for practice")
	check.Fails(t, check.Err(dp.OpenLedger(ctx, "test", edgeDP(2))), "already has a budget of edge DP with ε = 1")
	check.OK(t, practice.Reset(ctx))
	check.Equal(t, "spent", []float64{spent(l), spent(practice)}, []float64{1, 0})
	check.Fails(t, check.Err(practice.Release(ctx, "", kite, starsAt(2))), "only ε = 1 is left")
}

func TestRealLedgersAreNotInTheCache(t *testing.T) {
	root := t.TempDir()
	for name, value := range map[string]string{
		"LGG_HOME": "", "HOME": root, "XDG_CONFIG_HOME": "", "XDG_CACHE_HOME": "",
	} {
		t.Setenv(name, value)
	}
	check.Must(dp.OpenLedger(t.Context(), "real", edgeDP(1)))
	check.Must(dp.PracticeLedger(t.Context(), "lesson", edgeDP(1)))
	check.OK(t, os.RemoveAll(check.Must(os.UserCacheDir())))
	check.Equal(t, "what is left", [][]string{check.Must(dp.Ledgers(false)), check.Must(dp.Ledgers(true))},
		[][]string{{"real"}, {}})
}

func TestNamesStayText(t *testing.T) {
	ctx := t.Context()
	t.Setenv("LGG_HOME", t.TempDir())
	names := append([]string{"..", "../../out", "a/b", "a%2Fb", "\x1b[2J"}, testgraph.AwkwardTexts...)
	for _, name := range names {
		l := check.Must(dp.OpenLedger(ctx, name, edgeDP(1)))
		check.Must(l.Release(ctx, name, kite, starsAt(1)))
		s := check.Must(l.Statement())
		check.Equal(t, "name", s.Releases[0].Name, name)
		check.Equal(t, "lines and escapes", []int{strings.Count(s.String(), "\n"), strings.Count(s.String(), "\x1b")},
			[]int{3, 0})
	}
	check.Equal(t, "ledgers", len(check.Must(dp.Ledgers(false))), len(names))
	check.Fails(t, check.Err(dp.OpenLedger(ctx, "")), "from 1 to 80 bytes")
}

func TestADamagedLedgerFileIsRefusedAndKept(t *testing.T) {
	ctx := t.Context()
	l := newLedger(t, edgeDP(9))
	check.Must(l.Release(ctx, "", wide, starsAt(1)))
	whole := string(check.Must(os.ReadFile(ledgerPath())))
	for text, want := range map[string]error{
		"":                   dp.ErrDamagedLedger,
		"{}":                 dp.ErrDamagedLedger,
		whole[:len(whole)/2]: dp.ErrDamagedLedger,
		strings.ReplaceAll(whole, `"epsilon":1,`, `"epsilon":-1,`):        dp.ErrDamagedLedger,
		strings.Replace(whole, `"sum"`, `"some"`, 1):                      dp.ErrDamagedLedger,
		strings.Replace(whole, `"data_version":1`, `"data_version":2`, 1): dp.ErrDamagedLedger,
		strings.Replace(whole, `"releases"`, `"releasez"`, 1):             dp.ErrDamagedLedger,
		`{"version":1}` + whole:                                           dp.ErrDamagedLedger,
		strings.Replace(whole, `"version":2`, `"version":3`, 1):           versioned.ErrNewer,
		`{"releases":[{"answer":"of another shape"}],"version":3}`:        versioned.ErrNewer,
	} {
		check.OK(t, os.WriteFile(ledgerPath(), []byte(text), 0o600))
		_, err := l.Release(ctx, "next", wide, starsAt(1))
		check.Is(t, err, want)
		check.Fails(t, err, "ledger.json")
		check.Equal(t, "the file", string(check.Must(os.ReadFile(ledgerPath()))), text)
	}
}

func TestALostKeyChargesNothingTwice(t *testing.T) {
	ctx := t.Context()
	l := newLedger(t, edgeDP(9))
	first := check.Must(l.Release(ctx, "", wide, starsAt(1)))
	path := filepath.Join(filepath.Dir(ledgerPath()), "key")
	check.OK(t, os.Rename(path, path+".old"))
	check.Fails(t, check.Err(l.Release(ctx, "", wide, starsAt(1))), "key is missing", "restore it")
	check.OK(t, os.Rename(path+".old", path))
	check.Equal(t, "the answer", check.Must(l.Release(ctx, "", wide, starsAt(1))).String(), first.String())
	check.Equal(t, "spent", spent(l), 1)

	check.OK(t, os.Remove(path))
	check.OK(t, l.AcceptVersion(ctx, "May", wide))
	check.Must(l.Release(ctx, "", wide, starsAt(1)))
	check.Equal(t, "spent under a new key", spent(l), 2)
}

func TestALedgerThatHasLostItsFileStopsEveryWayRoundIt(t *testing.T) {
	ctx := t.Context()
	l := newLedger(t, edgeDP(1))
	check.Must(l.Release(ctx, "", wide, starsAt(1)))
	check.OK(t, os.Remove(ledgerPath()))
	second := check.Must(dp.OpenLedger(ctx, "second", edgeDP(1)))
	for _, err := range []error{
		check.Err(l.Release(ctx, "more", wide, starsAt(1))), l.SetBudget(ctx, edgeDP(1)),
		check.Err(dp.OpenLedger(ctx, "test", edgeDP(1))), check.Err(second.Release(ctx, "", wide, starsAt(1))),
	} {
		check.Is(t, err, dp.ErrDamagedLedger)
		check.Fails(t, err, "no longer knows what it has spent")
	}
}

// An interrupted mechanism calls a function before it starts.
type interrupted struct {
	dp.Laplace
	first func() error
}

func (m interrupted) Prepare(ctx context.Context, g *graph.Graph, q dp.Query, src *noise.Source) (dp.Draw, error) {
	if err := m.first(); err != nil {
		return nil, err
	}
	return m.Laplace.Prepare(ctx, g, q, src)
}

func TestAFailureIsNotRefunded(t *testing.T) {
	l := newLedger(t, edgeDP(1))
	r := starsAt(1)
	r.Mechanism = interrupted{first: func() error { return errors.New("out of luck") }}
	check.Fails(t, check.Err(l.Release(t.Context(), "unlucky", wide, r)), "out of luck")
	check.Equal(t, "spent", spent(l), 1)
}

// TestMain lets a test start this program again as another writer of its ledger.
func TestMain(m *testing.M) {
	role := os.Getenv("LEDGER_TEST_ROLE")
	ctx := context.Background()
	if role == "" {
		os.Exit(m.Run())
	}
	l := check.Must(dp.OpenLedger(ctx, "test"))
	r := starsAt(0.1)
	if role == "victim" {
		r.Mechanism = interrupted{first: func() error {
			fmt.Println("working")
			_, err := os.Stdin.Read(make([]byte, 1))
			return err
		}}
		check.Must(l.Release(ctx, "long", wide, r))
	}
	fmt.Println(check.Must(l.Release(ctx, "shared", wide, r)).Count)
	for i := range 20 {
		if _, err := l.Release(ctx, fmt.Sprint(role, i), wide, r); err == nil {
			fmt.Println("paid")
		} else if !errors.Is(err, dp.ErrInsufficientBudget) {
			panic(err)
		}
	}
}

func writer(t *testing.T, role string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), check.Must(os.Executable()))
	cmd.Env = append(os.Environ(), "LEDGER_TEST_ROLE="+role)
	cmd.Stderr = os.Stderr
	return cmd
}

func TestAKilledReleaseStaysChargedAndIsFinishedWithTheSameNoise(t *testing.T) {
	l := newLedger(t, edgeDP(0.1))
	victim := writer(t, "victim")
	check.Must(victim.StdinPipe())
	output := check.Must(victim.StdoutPipe())
	check.OK(t, victim.Start())
	check.Must(bufio.NewReader(output).ReadString('\n'))
	check.OK(t, victim.Process.Kill())
	check.Fails(t, victim.Wait(), "killed")
	check.Says(t, check.Must(l.Statement()).String(), "ε = 0 is left", "charged, but not finished")
	unfinished := check.Must(os.ReadFile(ledgerPath()))
	first := check.Must(l.Release(t.Context(), "long", wide, starsAt(0.1)))
	check.Equal(t, "spent", spent(l), 0.1)
	check.Equal(t, "the file still gives the noise",
		strings.Contains(string(check.Must(os.ReadFile(ledgerPath()))), "nonce"), false)

	// As if it had been killed just before saving that answer.
	check.OK(t, os.WriteFile(ledgerPath(), unfinished, 0o600))
	again := check.Must(l.Release(t.Context(), "long", wide.Shuffled(random.Seed(1)), starsAt(0.1)))
	check.Equal(t, "the answer under the same charge", again.String(), first.String())
}

func TestWritersAtOnceNeverOverdraw(t *testing.T) {
	l := newLedger(t, edgeDP(3.1))
	outputs := make([]string, 3)
	var wg sync.WaitGroup
	for i := range outputs {
		wg.Go(func() { outputs[i] = string(check.Must(writer(t, fmt.Sprint("writer ", i, ":")).Output())) })
	}
	shared := make([]string, 4)
	for i := range shared {
		wg.Go(func() { shared[i] = check.Must(l.Release(t.Context(), "shared", wide, starsAt(0.1))).Count.String() })
	}
	wg.Wait()
	for _, output := range append(shared, outputs...) {
		check.Equal(t, "the shared answer", strings.Fields(output)[0], shared[0])
	}
	check.Equal(t, "paid for", strings.Count(strings.Join(outputs, ""), "paid"), 30)
	check.Equal(t, "releases", len(check.Must(l.Statement()).Releases), 31)
	check.Equal(t, "spent", spent(l), 3.1)
}

func TestAdviceOnAPracticeLedgerDoesNotNameTheRealOne(t *testing.T) {
	t.Setenv("LGG_HOME", t.TempDir())
	l := check.Must(dp.PracticeLedger(t.Context(), "toy", dp.Guarantee{Unit: dp.Node, Epsilon: 1}))
	request := dp.Request{Query: dp.Edges(), Mechanism: dp.Laplace{}, Epsilon: 0.1}
	_, err := l.Release(t.Context(), "edges", check.Must(graph.Parse("a-b")), request)
	check.Fails(t, err, "lgg ledger toy --practice --unit edge")
}
