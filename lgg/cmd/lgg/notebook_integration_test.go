//go:build integration

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// writeNotebook saves code cells as test.ipynb in a new folder.
func writeNotebook(tb testing.TB, sources ...string) (folder string) {
	tb.Helper()
	var cells []object
	for i, source := range sources {
		cells = append(cells, object{
			"cell_type": "code", "id": fmt.Sprint("c", i), "metadata": object{}, "source": source, "outputs": []any{},
			"execution_count": nil,
		})
	}
	kernel := object{"name": "lgg-cpu", "display_name": "Go (lgg, CPU)", "language": "go"}
	text := check.Must(json.Marshal(object{
		"nbformat": 4, "nbformat_minor": 5, "metadata": object{"kernelspec": kernel}, "cells": cells,
	}))
	folder = filepath.Join(tb.TempDir(), "with space")
	check.OK(tb, sys.WriteBytes(filepath.Join(folder, "test.ipynb"), 0o666, text))
	return folder
}

func TestIntegrationRunFailsAndNamesTheCell(t *testing.T) {
	command := build(t, checkout)
	for code, cause := range map[string]string{
		"undeclared()":                    "undefined: undeclared",
		`panic("on purpose")`:             "panic: on purpose",
		"os.Exit(1)":                      "exit status 1",
		`log.Fatal("fatally")`:            "fatally",
		`nb.Check(errors.New("checked"))`: "checked",
	} {
		folder := writeNotebook(t, `import "github.com/lgg-go/lggbench/lgg/nb"`, "%%\n"+code,
			"%%\nos.Create(\"later\")")
		output, err := runIn(t, folder, []string{mark(t)}, command, "run", "test.ipynb", "-o", "out")
		check.Fails(t, err, "exit status 1")
		check.Says(t, output, "lgg: test: cell [2]", cause)
		check.Fails(t, check.Err(os.Stat(filepath.Join(folder, "later"))), "no such file")
		checkNoProcessIsLeft(t)
	}
}

func TestIntegrationTheCUDAKernelRefusesWithoutAGPU(t *testing.T) {
	if _, err := exec.LookPath("nvidia-smi"); err == nil {
		t.Skip("this machine may have a GPU")
	}
	output, err := runIn(t, writeNotebook(t, "%%\nfmt.Println(1)"), nil, build(t, checkout), "run", "test.ipynb",
		"--cuda", "-o", "out")
	check.Fails(t, err, "exit status 1")
	check.Says(t, output, "CUDA cannot be used", `"Go (lgg, CPU)"`)
}

func TestIntegrationOnceSetUpItNeedsNoNetwork(t *testing.T) {
	command, folder := build(t, checkout),
		writeNotebook(t, "import \"gonum.org/v1/gonum/stat\"\n%%\nfmt.Println(stat.Mean([]float64{40, 44.5}, nil))")
	mustRunIn(t, folder, nil, command, "setup")
	mustRunIn(t, folder, []string{"GOPROXY=off", "PIP_NO_INDEX=1"}, command, "run", "test.ipynb", "-o", "out")
	check.Says(t, string(check.Must(os.ReadFile(filepath.Join(folder, "out", "test.html")))), "42.25")
}

// copyCheckout copies what a clone would hold.
func copyCheckout(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	for _, name := range []string{"lgg", "kernels", "notebooks"} {
		check.OK(t, os.CopyFS(filepath.Join(folder, name), os.DirFS(filepath.Join(checkout, name))))
	}
	for _, name := range []string{"go.mod", "go.sum", "source.go"} {
		check.OK(t,
			os.WriteFile(filepath.Join(folder, name), check.Must(os.ReadFile(filepath.Join(checkout, name))), 0o666))
	}
	return folder
}

// homeWithTools returns a new folder for lgg that has the tools, but no library, no results and no ledgers.
func homeWithTools(t *testing.T, command string) sys.Home {
	t.Helper()
	mustRunIn(t, ".", nil, command, "setup")
	usual, fresh := check.Must(sys.FindHome()), sys.Home(t.TempDir())
	check.OK(t, cmp.Or(os.Mkdir(fresh.Join("bin"), 0o777), os.Mkdir(fresh.Join("installed"), 0o777)))
	for _, name := range []string{"jupyter", "xla-cpu", "bin/gonb", "bin/goimports"} {
		check.OK(t, cmp.Or(os.Symlink(usual.Join(name), fresh.Join(name)),
			os.Symlink(usual.Marker(filepath.Base(name)), fresh.Marker(filepath.Base(name)))))
	}
	return fresh
}

// checkTour runs the tour on a small file.
func checkTour(t *testing.T, command string) {
	t.Helper()
	fresh, folder := homeWithTools(t, command), t.TempDir()
	check.Must(graphio.Write(t.Context(), filepath.Join(folder, "mine.npz"), testgraph.Planted(150, 1)))
	output := mustRunIn(t, folder, []string{"LGG_HOME=" + string(fresh)}, command, "run", "--param", "graph=mine.npz",
		"--param", "seeds=[1]")
	check.Says(t, output, fresh.Join("output", "00-tour.html"))
	executed := string(check.Must(os.ReadFile(fresh.Join("output", "00-tour.ipynb"))))
	check.Says(t, executed, "backend: xla:cpu", "mine, one seed", "What each generator keeps", "Ranks and scores")
	check.Equal(t, "a value is undefined", strings.Contains(executed, "because the generator is not") ||
		strings.Contains(executed, "is not installed"), false)
}

func TestIntegrationABinaryRunsTheTourWithoutItsCheckout(t *testing.T) {
	source := copyCheckout(t)
	command := build(t, source)
	check.OK(t, os.RemoveAll(source))
	checkTour(t, command)
}

func TestIntegrationABinaryInstalledFromGitRunsTheTour(t *testing.T) {
	const module = "github.com/lgg-go/lggbench"
	repository, bin := copyCheckout(t), t.TempDir()
	env := []string{
		"GOBIN=" + bin, "GOPRIVATE=" + module, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf",
		"GIT_CONFIG_VALUE_0=https://" + module,
	}
	mustRunIn(t, repository, env, "git", "init")
	mustRunIn(t, repository, env, "git", "add", ".")
	mustRunIn(t, repository, env, "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m",
		"All")
	commit := strings.TrimSpace(mustRunIn(t, repository, env, "git", "rev-parse", "HEAD"))
	mustRunIn(t, bin, env, "go", "install", module+"/lgg/cmd/lgg@"+commit)
	check.OK(t, os.RemoveAll(repository))
	checkTour(t, filepath.Join(bin, "lgg"))
}

// tellTransport is a cell that prints how Jupyter reaches its kernel, and who may use the sockets.
const tellTransport = `%%
sockets, _ := filepath.Glob(filepath.Join(os.Getenv("JUPYTER_RUNTIME_DIR"), "kernel*-[1-5]"))
folder, _ := os.Stat(os.Getenv("JUPYTER_RUNTIME_DIR"))
fmt.Println(len(sockets), "sockets in", folder.Mode().Perm())`

func TestIntegrationOtherUsersCannotListenToAKernelOrReadItsOutput(t *testing.T) {
	folder := writeNotebook(t, tellTransport)
	mustRunIn(t, folder, nil, build(t, checkout), "run", "test.ipynb", "-o", "out")
	check.Says(t, string(check.Must(os.ReadFile(filepath.Join(folder, "out", "test.ipynb")))),
		"5 sockets in -rwx------")
	for _, name := range []string{"test.ipynb", "test.html"} {
		check.Equal(t, "the mode of "+name, check.Must(os.Stat(filepath.Join(folder, "out", name))).Mode().Perm(),
			0o600)
	}
}
