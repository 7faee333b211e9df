package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// firstLine returns a file's header.
func firstLine(path string) string {
	line, _, _ := strings.Cut(string(check.Must(os.ReadFile(path))), "\n")
	return line
}

// figureOf returns a statistic of a graph's only relation.
func figureOf(t *testing.T, key string, args ...string) float64 {
	t.Helper()
	figure, isNumber := callJSON[object](t, append([]string{"stats"}, args...)...)[key].(float64)
	if !isNumber {
		t.Fatalf("%s has no %s", args, key)
	}
	return figure
}

func TestMosaicKeepsAllOfOneFileWithOrWithoutFlags(t *testing.T) {
	workIn(t, madeup.Office(30, random.Seed(1)))
	original := []string{"messages.csv", "--directed", "--time", "sent"}
	for name, flags := range map[string][]string{"timed": {"--time", "sent"}, "bare": nil} {
		run := func(args ...string) object { return callJSON[object](t, slices.Concat(args, flags)...) }
		run("generate", "mosaic", "messages.csv", "--seed", "1", "-o", name)
		check.Equal(t, "the header", firstLine(name+"/messages.csv"), firstLine("messages.csv"))
		for _, key := range []string{"edge_rows", "reciprocity"} {
			check.Near(t, name+" "+key, figureOf(t, key, name)/figureOf(t, key, original...), 1, 0.1)
		}
		judged := run("evaluate", "messages.csv", name, "--aspect", "fidelity")
		check.Says(t, fmt.Sprint(judged["fidelity"]), "reciprocity", "reply_time_ks")
	}
	callJSON[object](t, "evaluate", "messages.csv", "bare", "--aspect", "privacy", "--handover", "given")
	check.Equal(t, "what is handed over", firstLine("given/messages.csv"), firstLine("messages.csv"))
}

func TestACopyOfTheSkeletonNamesWhatWouldKeepTheRest(t *testing.T) {
	workIn(t, madeup.Office(25, random.Seed(1)))
	_, _, notices := call(t.Context(), "generate", "sbm", "graph.toml", "--seed", "1", "-o", "sbm")
	check.Says(t, notices, "sbm sees only the simple undirected skeleton", "mosaic keeps")
	callJSON[object](t, "generate", "mosaic", "graph.toml", "--plain", "--seed", "1", "-o", "plain")
	for synthetic, next := range map[string]string{"sbm": "such as mosaic", "plain": "without --plain"} {
		judged := callJSON[object](t, "evaluate", "graph.toml", synthetic, "--aspect", "fidelity,privacy")
		check.Says(t, fmt.Sprint(judged["decision"]), next)
	}
}

func TestABanksFilesComeBackAtAnyScaleAndFromASavedModel(t *testing.T) {
	files := madeup.Bank(120, random.Seed(1))
	workIn(t, nil)
	check.Must(files.Write("real"))
	callJSON[object](t, "generate", "mosaic", "real", "--seed", "1", "--save-model", "bank.json", "-o", "same")
	callJSON[object](t, "generate", "mosaic", "real", "--seed", "1", "--scale", "2", "-o", "twice")
	callJSON[object](t, "generate", "mosaic", "--model", "bank.json", "--seed", "1", "--scale", "2", "-o", "saved")
	check.Equal(t, "the files", len(check.Must(filepath.Glob("same/[a-z]*"))), len(files)+1) // With lgg.json.
	for name, text := range files {
		if name == "graph.toml" {
			continue
		}
		read := func(folder string) string { return string(check.Must(os.ReadFile(folder + "/" + name))) }
		check.Equal(t, "the header of "+name, firstLine("same/"+name), firstLine("real/"+name))
		check.Equal(t, "the saved model's "+name, read("saved") == read("twice"), true)
		if name == "branches.csv" || name == "merchants.csv" {
			check.Equal(t, "the public "+name, []string{read("same"), read("twice")}, []string{text, text})
			continue
		}
		growth := func(folder string) float64 {
			return float64(strings.Count(read(folder), "\n")) / float64(strings.Count(text, "\n"))
		}
		check.Near(t, "the rows of "+name, []float64{growth("same"), growth("twice") / 2}, []float64{1, 1}, 0.1)
	}
	_, _, notices := call(t.Context(), "stats", "twice")
	check.Equal(t, "notes on links that lead nowhere", notices, "")
	for _, flags := range [][]string{{"--scale", "0"}, {"--scale", "NaN"}, {"--scale", "2", "--nodes", "9"}} {
		args := append([]string{"generate", "mosaic", "real", "-o", "bad"}, flags...)
		status, _, message := call(t.Context(), args...)
		check.Equal(t, fmt.Sprint("the failure of ", flags), status != 0 && strings.Contains(message, "scale"), true)
	}
}

// writePayments writes timed rows among a twentieth as many people, who mostly pay a few neighbours again and again.
// Beside its ends and its time, a row has five columns.
func writePayments(tb testing.TB, path string, rows int) {
	tb.Helper()
	f := check.Must(os.Create(path))
	w, rng, people := bufio.NewWriter(f), random.Seed(1).Rand(), rows/20
	fmt.Fprintln(w, "payer,payee,sent,amount,fee,channel,items,urgent")
	for row := range rows {
		payer := int(float64(people) * rng.Float64() * rng.Float64())
		payee := (payer + people + (1+int(4*rng.ExpFloat64()))*(1-2*rng.IntN(2))) % people
		if rng.IntN(10) == 0 {
			payee = rng.IntN(people)
		}
		sent := time.Unix(int64(1_600_000_000+30*row+rng.IntN(30)), 0).UTC().Format(time.DateTime)
		channel, items := rng.IntN(3), 1+int(2*rng.ExpFloat64())
		amount := float64(10*items+payer%50) * rng.ExpFloat64()
		fmt.Fprintf(w, "P%d,P%d,%s,%.2f,%.2f,%s,%d,%t\n", payer, payee, sent, amount, amount*rng.Float64()/50,
			[]string{"card", "app", "branch"}[channel], items, rng.IntN(3+5*channel) == 0)
	}
	check.OK(tb, w.Flush())
	check.OK(tb, f.Close())
}

// BenchmarkAMillionTimedRows runs lgg generate mosaic in a process of its own, from the file to the folder.
func BenchmarkAMillionTimedRows(b *testing.B) {
	program := check.Must(os.Executable())
	b.Chdir(b.TempDir())
	writePayments(b, "payments.csv", 1_000_000)
	for b.Loop() {
		cmd := exec.CommandContext(b.Context(), program,
			"generate", "mosaic", "payments.csv", "--time", "sent", "--seed", "1", "-o", "copy/")
		printed, err := cmd.CombinedOutput()
		b.Logf("%s", printed)
		check.OK(b, err)
		peak, _ := sys.PeakMemoryOfChild(cmd.ProcessState)
		b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), "cpu-s")
		b.ReportMetric(float64(peak)/1e9, "peak-GB")
	}
}
