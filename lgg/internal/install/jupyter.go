package install

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// jupyterCommand returns a command in Jupyter's environment that sees our kernels, and keeps its own files in
// the user's folder. Call clean when it has ended.
//
// Any user of the machine could listen to a kernel's output on a TCP port. So Jupyter is to reach its
// kernels by sockets in a private folder, which is in /tmp because a socket's path has about 100 bytes.
func jupyterCommand(ctx context.Context, dir sys.Home, args ...string) (cmd *exec.Cmd, clean func(), err error) {
	sockets, clean, err := sys.TempDir("/tmp")
	if err != nil {
		return nil, nil, err
	}
	// With -I, neither the user's variables nor a file in the working folder can replace a module.
	cmd = sys.Command(ctx, JupyterPython(dir), append([]string{"-I"}, args...)...)
	cmd.Env = append(os.Environ(),
		"JUPYTER_PATH="+string(dir.Installation()),
		"JUPYTER_CONFIG_DIR="+dir.Join("state", "config"),
		"JUPYTER_DATA_DIR="+dir.Join("state", "data"),
		"IPYTHONDIR="+dir.Join("state", "ipython"),
		"JUPYTER_RUNTIME_DIR="+sockets,
	)
	return cmd, clean, nil
}

// LabOptions say how to serve JupyterLab.
type LabOptions struct {
	Folder    string // Of the notebooks.
	Port      int    // If it is taken, the next free one is used.
	NoBrowser bool
	Log       io.Writer // Gets the address, with its token.
}

// labDefaults let Tab wait longer than JupyterLab's one second, which the first may take on a busy machine.
// They also keep it from offering news, which is turned off.
const labDefaults = `{
	"@jupyterlab/completer-extension:manager": {"providerTimeout": 20000},
	"@jupyterlab/apputils-extension:notification": {"fetchNews": "false"}
}`

// Lab serves JupyterLab on 127.0.0.1, behind a token, until ctx ends or it is
// shut down from its menu. Only the user can read the files that it and its cells make.
func Lab(ctx context.Context, dir sys.Home, options LabOptions) error {
	args := []string{
		"-m", "jupyterlab", "--ip=127.0.0.1", "--port=" + strconv.Itoa(options.Port),
		"--ServerApp.root_dir=" + options.Folder,
		"--MappingKernelManager.default_kernel_name=lgg-cpu", "--log-level=WARN", "--KernelManager.transport=ipc",
		// These keep it from asking others for news, updates and extensions. The search for
		// language servers runs npm, which checks for updates of its own.
		"--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
		"--LabApp.extension_manager=readonly", "--LanguageServerManager.autodetect=False",
	}
	if options.NoBrowser {
		args = append(args, "--no-browser")
	}
	if os.Geteuid() == 0 {
		args = append(args, "--allow-root")
	}
	overrides := dir.Join("state", "config", "labconfig", "default_setting_overrides.json")
	if err := sys.WriteBytes(overrides, 0o600, []byte(labDefaults)); err != nil {
		return err
	}
	cmd, clean, err := jupyterCommand(ctx, dir, args...)
	if err != nil {
		return err
	}
	defer clean()
	defer syscall.Umask(syscall.Umask(0o077))
	cmd.Stdout, cmd.Stderr = options.Log, options.Log
	err = cmd.Run()
	if ctx.Err() != nil { // That is how it is stopped.
		return nil
	}
	return err
}
