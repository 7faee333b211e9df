package install

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// StandIns returns the folder that comes first on a kernel's PATH. It holds the programs that gonb gets
// in place of Go's tools.
func StandIns(dir sys.Home) string { return dir.Program("stand-ins") }

// standIns are scripts, by name. They pass on to lgg only what gonb itself asks about a cell.
var standIns = map[string]string{
	// Cells are offline, so gonb's go get could find nothing.
	"go": `if [ . -ef "$GONB_TMP_DIR" ]; then
	case "$*" in
	get | "get -t") exit 0 ;;
	"build -o $GONB_TMP_DIR/gonb_"*) shift 2; exec "${0%/*}/../lgg" kernel build -- "$@" ;;
	esac
fi
exec "$LGG_KERNEL_GO" "$@"`,
	// gonb shows what goimports complains of, whereas a kernel that exits can tell a notebook nothing.
	"goimports": `if [ -n "$LGG_REFUSAL" ]; then
	printf '%s\n' "$LGG_REFUSAL" >&2
	exit 1
fi
case "$*" in
"-w $GONB_TMP_DIR/"*) "${0%/*}/../lgg" kernel imports "$2" || exit ;;
esac
exec "${0%/*}/../goimports" "$@"`,
	// gonb would start the user's own, and never be asked to use it.
	"gopls": "exit 0",
}

func installStandIns(dir sys.Home) error {
	for name, script := range standIns {
		if err := sys.WriteBytes(filepath.Join(StandIns(dir), name), 0o777,
			[]byte("#!/bin/sh\n"+script+"\n")); err != nil {
			return err
		}
	}
	return nil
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
