package install

import (
	"bytes"
	"context"
	_ "embed" // For the script.
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/internal/widget"
)

//go:embed execute.py
var executeScript string

// A Notebook is a notebook to execute.
type Notebook struct {
	Name     string
	Contents []byte
	Folder   string // Where its cells run; "" for the working folder.
}

var paramCall = regexp.MustCompile(`nb\.Param(?:\[.*?\])?\(\s*"(\w+)"`)

// Params returns the names that the notebook's cells pass to nb.Param.
func (n Notebook) Params() ([]string, error) {
	var parsed struct {
		Cells []struct{ Source json.RawMessage }
	}
	if err := json.Unmarshal(n.Contents, &parsed); err != nil || parsed.Cells == nil {
		return nil, fmt.Errorf("%s is not a Jupyter notebook", n.Name)
	}
	var names []string
	for _, cell := range parsed.Cells {
		lines := []string{""} // The source is a string or a list of them.
		if json.Unmarshal(cell.Source, &lines[0]) != nil {
			_ = json.Unmarshal(cell.Source, &lines) // Jupyter reports anything else.
		}
		for _, call := range paramCall.FindAllStringSubmatch(strings.Join(lines, ""), -1) {
			names = append(names, call[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// An Executed is a notebook with its outputs, as far as it ran.
type Executed struct {
	Notebook, HTML string
	Failure        *CellFailure
}

// A CellFailure is a cell that did not compile, or whose program did not end normally.
type CellFailure struct {
	Cell           int // Among the code cells, from 1, as Jupyter numbers them.
	Source, Output string
}

// Error names the cell by its number and first line, and gives the first line of its complaint.
func (f *CellFailure) Error() string {
	firstLine := func(text string, skip func(string) bool) string {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" && !skip(line) {
				return line
			}
		}
		return ""
	}
	source := firstLine(f.Source, func(line string) bool { return line == "%%" })
	cause := firstLine(f.Output[max(0, strings.Index(f.Output, "lgg: "), strings.Index(f.Output, "panic: ")):],
		func(line string) bool { return line[0] == '#' })
	return fmt.Sprintf("cell [%d], %s, failed: %s", f.Cell, prose.Quote(source), strings.TrimPrefix(cause, "lgg: "))
}

// Execute runs a notebook through the kernel of a device, up to the first cell that fails.
func Execute(ctx context.Context, dir sys.Home, n Notebook, device string, params map[string]string) (Executed, error) {
	cmd, clean, err := jupyterCommand(ctx, dir, "-c", executeScript, "lgg-"+device, n.Name, widget.Hashes())
	if err != nil {
		return Executed{}, err
	}
	defer clean()
	for name, value := range params {
		cmd.Env = append(cmd.Env, "LGG_PARAM_"+name+"="+value)
	}
	var log strings.Builder
	cmd.Dir, cmd.Stdin, cmd.Stderr = n.Folder, bytes.NewReader(n.Contents), &log
	reports, err := cmd.StdoutPipe()
	if err != nil {
		return Executed{}, err
	}
	if err := cmd.Start(); err != nil {
		return Executed{}, err
	}
	var report struct {
		Cell, Cells     int
		Detail, Notices string // Of the cell's progress bar; and what it wrote to standard error.
		Executed
	}
	_, task := progress.Start(ctx, n.Name, 0)
	task.Report(0, "starting Jupyter")
	started := false
	for lines := json.NewDecoder(reports); report.HTML == "" && lines.Decode(&report) == nil; {
		if !started {
			task.End()
			_, task = progress.Start(ctx, n.Name, report.Cells)
		}
		for notice := range strings.Lines(report.Notices) {
			progress.Notice(ctx, strings.TrimSpace(notice))
		}
		detail := fmt.Sprintf("cell %d of %d; %s", report.Cell, report.Cells, report.Detail)
		task.Report(report.Cell-1, strings.TrimSuffix(detail, "; "))
		started, report.Detail, report.Notices = true, "", ""
	}
	task.End()
	err = cmd.Wait()
	switch {
	case ctx.Err() != nil:
		return Executed{}, ctx.Err()
	case report.HTML == "":
		err = errors.Join(err, errors.New("it returned no notebook"))
		return Executed{}, &sys.CommandError{Program: "Jupyter", Output: log.String(), Err: err}
	}
	return report.Executed, nil
}
