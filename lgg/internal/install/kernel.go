package install

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// KernelMark is in the environment of a kernel and of all that it starts.
const KernelMark = "LGG_KERNEL=1"

// BecomeKernel replaces this process with gonb, set up so that cells import the
// installed library, offline and at its pinned versions. If refusal is not nil,
// every cell fails with it. It returns only if gonb cannot start.
func BecomeKernel(dir sys.Home, connectionFile string, refusal error) error {
	userFlags, err := exec.Command("go", "env", "GOFLAGS").Output()
	if err != nil {
		return fmt.Errorf("the kernel needs the go command on its PATH: %w", err)
	}
	path := []string{filepath.Dir(dir.Command()), os.Getenv("PATH")}
	env := map[string]string{
		// gonb runs go get for each cell, which would upgrade modules if it could reach them.
		"GOPROXY": "off", "GOSUMDB": "off", "GOWORK": "",
		// Linking is most of a cell's time, and takes half as long without debugging symbols.
		"GOFLAGS":              strings.TrimSpace(string(userFlags)) + " -buildvcs=false '-ldflags=-s -w'",
		random.SessionVariable: rand.Text(),
	}
	for _, variable := range GoCaches(dir) {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}
	BuildCache(dir).Trim()
	if refusal != nil {
		path, env["LGG_REFUSAL"] = append([]string{RefusingTools(dir)}, path...), "lgg: "+refusal.Error()
	}
	env["PATH"] = strings.Join(path, string(os.PathListSeparator))
	for name, value := range env {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	gonb := dir.Program("gonb")
	args := []string{
		gonb, "--kernel", connectionFile, "-raw_error", "-go_work=" + dir.Source(), "-logtostderr=false",
		"-log_file=" + os.DevNull, "-stderrthreshold=FATAL",
	}
	return fmt.Errorf("starting %s: %w", gonb, syscall.Exec(gonb, args, append(os.Environ(), KernelMark)))
}

// RegisterKernel copies the installed kernelspecs to where the user's own Jupyter
// looks for them, and returns that folder.
func RegisterKernel(dir sys.Home) (string, error) {
	userHome, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	data := filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(userHome, ".local", "share")), "jupyter")
	if runtime.GOOS == "darwin" {
		data = filepath.Join(userHome, "Library", "Jupyter")
	}
	folder := filepath.Join(cmp.Or(os.Getenv("JUPYTER_DATA_DIR"), data), "kernels")
	goCommand, err := exec.LookPath("go")
	if err != nil {
		return "", err
	}
	for _, name := range []string{"lgg-cpu", "lgg-cuda"} {
		var spec struct {
			DisplayName   string            `json:"display_name"`
			Language      string            `json:"language"`
			InterruptMode string            `json:"interrupt_mode"`
			Argv          []string          `json:"argv"`
			Env           map[string]string `json:"env"`
		}
		text, err := os.ReadFile(dir.Installation().Join("kernels", name, "kernel.json"))
		if err == nil {
			err = json.Unmarshal(text, &spec)
		}
		if err != nil {
			return "", err
		}
		spec.Argv[0] = dir.Command()
		spec.Env["PATH"] = filepath.Dir(goCommand) + ":${PATH}"
		if os.Getenv("LGG_HOME") != "" { // So that cells and the command agree on where the ledgers are.
			spec.Env["LGG_HOME"] = string(dir)
		}
		text, _ = json.MarshalIndent(spec, "", "  ") // Strings always marshal.
		if err := sys.WriteBytes(filepath.Join(folder, name, "kernel.json"), 0o666, text); err != nil {
			return "", err
		}
	}
	return folder, nil
}
