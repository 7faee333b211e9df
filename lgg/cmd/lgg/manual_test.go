package main

import (
	"errors"
	gobuild "go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

// foreignWords are inline code that looks like a name, key or flag of ours, and is not.
var foreignWords = []string{
	"HeterophilousGraphDataset", "ChebConv", "TAGConv", "RGCNConv", "SAGEConv", // PyG's.
	"Ann", "last_seen", "winner_id", "loser_id", "None", "Gold", "Aa", "NaN", "Infinity", // In users' tables.
	"doctor_id", "manager_name", "manager_email",
	"node_link_data", "to_dict_of_lists", "to_dict_of_dicts", "to_json", // NetworkX's and pandas'.
	"HeteroData", "TemporalData", "read_csv", // PyG's and pandas'.
	"HMASynthesizer",         // SDV's.
	"train_idx", "idx_train", // Arrays, whose names lgg puts together.
	"--xla_cpu_use_xnnpack",
}

// usualVariables are the types of the variables that pages speak of without declaring them.
var usualVariables = map[string]string{"g": "graph.Graph", "e": "lgg.Experiment"}

func TestTheManualsLinksResolve(t *testing.T) {
	pages := append(manual(), pagesAt("docs/*/*.md", "notebooks/*.ipynb", "notebooks/solutions/*.ipynb")...)
	reportFaults(t, pages, brokenLinks)
}

func TestTheManualNamesOnlyWhatExists(t *testing.T) { reportFaults(t, manual(), unknownNames) }

func TestTheManualsCommandsAndFlagsExist(t *testing.T) {
	reportFaults(t, manual(), helpTexts(t).unknownCommands)
}

func TestTheManualChecksTheErrorsOfItsCalls(t *testing.T) {
	reportFaults(t, append(manual(), pagesAt("notebooks/*.ipynb", "notebooks/solutions/*.ipynb")...), droppedErrors)
}

func TestTheREADMELinksToEveryPage(t *testing.T) {
	readme := string(check.Must(os.ReadFile(filepath.Join(checkout, "README.md"))))
	for _, page := range pagesAt("environment.md", "notebooks/README.md", "docs/*.md") {
		check.Equal(t, "a link to "+page.path, strings.Contains(readme, "]("+page.path+")"), true)
	}
}

func TestAMistakeInTheManualIsFound(t *testing.T) {
	help := helpTexts(t)
	for text, phrase := range map[string]string{
		"[a](absent.md)":                            "no file absent.md",
		"[a](files.md#absent)":                      "no heading #absent",
		"# Here\n[a](#here) [b](#there)":            "docs/page.md:2: no heading #there",
		"`lgg.Absent(ctx)`":                         "lgg.Absent",
		"`Experiment.Nodes`":                        "Experiment.Nodes",
		"`g.Absent()`":                              "graph.Graph.Absent",
		"`absent.Load`":                             "absent.Load",
		"`AbsentModel`":                             "AbsentModel",
		"`absent_key=1`":                            "absent_key",
		"`lgg/dp/absent.go`":                        "no file lgg/dp/absent.go",
		"`--absent`":                                "--absent",
		"`stats GRAPH --slurm`":                     "lgg stats has no flag --slurm",
		"```sh\ngo tool lgg absent\n```":            "no command lgg absent",
		"```sh\ngo tool lgg lab \\\n --set\n```":    "lgg lab has no flag --set",
		"```sh\ngo test ./lgg -bench Absent\n```":   "no Benchmark",
		"`go test ./lgg/graphio -bench EdgeList`":   "no Benchmark", // It needs a tag.
		"`go test ./lgg/absent -run - -bench Any`":  "no package ./lgg/absent",
		"`f.Save(\"a.pdf\")`":                       "nb.Check",
		"```go\n%%\nlgg.Publish(out, e, rows)\n```": "page.md:3: the error of Publish",
		"```bash\nls\n```":                          `"bash"`,
	} {
		page := parsePage("docs/page.md", text)
		faults := slices.Concat(brokenLinks(page), unknownNames(page), help.unknownCommands(page), droppedErrors(page))
		check.Fails(t, errors.Join(faults...), phrase)
	}
}

func reportFaults(t *testing.T, pages []manualPage, faults func(manualPage) []error) {
	t.Helper()
	if len(pages) < 20 {
		t.Fatalf("found only %d pages", len(pages))
	}
	for _, page := range pages {
		for _, err := range faults(page) {
			t.Error(err)
		}
	}
}

func inCheckout(path string) bool { return check.Err(os.Stat(filepath.Join(checkout, path))) == nil }

func brokenLinks(page manualPage) (faults []error) {
	relativeLink := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, line := range page.prose {
		for _, link := range relativeLink.FindAllStringSubmatch(inlineCode.ReplaceAllString(line.text, ""), -1) {
			file, anchor, target := filepath.Join(filepath.Dir(page.path), link[1]), link[2], page
			if link[1] != "" && !inCheckout(file) {
				faults = append(faults, line.fault("no file %s", link[1]))
				continue
			}
			if link[1] != "" && anchor != "" {
				target = readPage(file)
			}
			if anchor != "" && !slices.Contains(target.anchors(), anchor) {
				faults = append(faults, line.fault("no heading #%s in %s", anchor, target.path))
			}
		}
	}
	return faults
}

var (
	dottedName = regexp.MustCompile(`(?:^|[^\w./"])([A-Za-z]\w*)((?:\.[A-Z][A-Za-z]\w*)+)`) // lgg.Load, Rows.Only
	bareName   = regexp.MustCompile(`^[A-Z]+[a-z][A-Za-z]*$`)                               // WithWidth
	snakeKey   = regexp.MustCompile(`^([a-z]+(?:_[a-z]+)+)(?:$| ?=)`)                       // min_group=50
	sourcePath = regexp.MustCompile(`^(?:lgg/[\w/]+\.go|lgg/\w+/[\w/]+|(?:docs|notebooks|\.ci)/[\w./-]+)$`)
)

// unknownNames checks the Go names, keys and paths in inline code.
func unknownNames(page manualPage) (faults []error) {
	for _, span := range page.spans() {
		names := bareName.FindAllString(span.text, 1)
		for _, match := range dottedName.FindAllStringSubmatch(strings.NewReplacer("(*", "", ").",
			".").Replace(span.text), -1) {
			if owner, ok := usualVariables[match[1]]; ok {
				match[1] = owner
			}
			names = append(names, match[1]+match[2])
		}
		for _, name := range names {
			if !slices.Contains(foreignWords, name) && !library().has(name) {
				faults = append(faults, span.fault("the library exports no %s", name))
			}
		}
		if key := snakeKey.FindStringSubmatch(span.text); key != nil && !slices.Contains(foreignWords, key[1]) &&
			!library().spells(key[1]) {
			faults = append(faults, span.fault("the library has no key or option %s", key[1]))
		}
		if sourcePath.MatchString(span.text) && !inCheckout(span.text) {
			faults = append(faults, span.fault("no file %s", span.text))
		}
	}
	return faults
}

// writingCall matches the calls that return only an error, which Go lets a statement drop.
var writingCall = regexp.MustCompile(
	`\.(Save\w*|Publish|Export|HandOver|Redraw|Reset|Set(Rule|Budget)|AcceptVersion)\(`)

func droppedErrors(page manualPage) (faults []error) {
	lines := page.spans()
	for _, block := range page.blocks {
		for i, text := range strings.Split(block.text, "\n") {
			if block.language == "go" {
				lines = append(lines, excerpt{block.path, block.line + i, text})
			}
		}
	}
	checked := regexp.MustCompile(`nb\.Check\(|\berr :?= |\breturn `)
	for _, line := range lines {
		if call := writingCall.FindStringSubmatch(line.text); call != nil && !checked.MatchString(line.text) {
			faults = append(faults, line.fault("the error of %s is dropped; pass it to nb.Check", call[1]))
		}
	}
	return faults
}

// commandHelp holds what --help prints for each subcommand, and for "" all of that.
type commandHelp map[string]string

func helpTexts(t *testing.T) commandHelp {
	t.Helper()
	_, overview, _ := call(t.Context(), "--help")
	help := commandHelp{"": overview}
	for _, name := range regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(overview, -1) {
		_, help[name[1]], _ = call(t.Context(), name[1], "--help")
		help[""] += help[name[1]]
	}
	return help
}

var lggCall = regexp.MustCompile(`(?:^|[ (/])lgg (?:([a-z]+)|[A-Z]+)([^;&)]*)`)

// unknownCommands checks each call of lgg and of go test, inline or in a block, whether or not that is run.
func (help commandHelp) unknownCommands(page manualPage) (faults []error) {
	lines := page.spans()
	for _, block := range page.blocks {
		if block.language == "sh" {
			lines = append(lines, block.commands()...)
		} else if !slices.Contains([]string{"go", "toml", "python", "text"}, block.language) {
			faults = append(faults,
				block.fault("a block is marked %q, and not sh, go, toml, python or text", block.language))
		}
	}
	for _, line := range lines {
		if first, rest, _ := strings.Cut(line.text, " "); first != "" && help[first] != "" {
			faults = append(faults, help.unknownFlags(line, first, rest)...)
		} else if strings.HasPrefix(first, "--") {
			faults = append(faults, help.unknownFlags(line, "", line.text)...)
		}
		for _, match := range lggCall.FindAllStringSubmatch(line.text, -1) {
			faults = append(faults, help.unknownFlags(line, match[1], match[2])...)
		}
		if _, arguments, found := strings.Cut(line.text, "go test "); found {
			faults = append(faults, unknownTests(line, strings.Fields(strings.ReplaceAll(arguments, "'", "")))...)
		}
	}
	return faults
}

func (help commandHelp) unknownFlags(line excerpt, command, arguments string) (faults []error) {
	if help[command] == "" {
		return []error{line.fault("there is no command lgg %s", command)}
	}
	for _, flag := range regexp.MustCompile(`(?:^|[ \[])(--?[a-z][\w-]*)`).FindAllStringSubmatch(arguments, -1) {
		listed := regexp.MustCompile(`(?m)^ +(-\w, )?` + flag[1] + `[ ,]`).MatchString(help[command])
		if !listed && !slices.Contains(foreignWords, flag[1]) {
			faults = append(faults, line.fault("%s has no flag %s", strings.TrimSpace("lgg "+command), flag[1]))
		}
	}
	return faults
}

// unknownTests checks that go test would find the package, and the tests and benchmarks that it is asked for.
func unknownTests(line excerpt, arguments []string) (faults []error) {
	value := func(flag string) string {
		if i := slices.Index(arguments, flag); i >= 0 && i+1 < len(arguments) {
			return arguments[i+1]
		}
		return ""
	}
	i := slices.IndexFunc(arguments, func(a string) bool {
		return strings.HasPrefix(a, "./") && !strings.HasSuffix(a, "...")
	})
	if i < 0 {
		return nil
	}
	tagged := gobuild.Default
	tagged.BuildTags = strings.Fields(value("-tags"))
	pkg, err := tagged.ImportDir(filepath.Join(checkout, arguments[i]), 0)
	if err != nil {
		return []error{line.fault("no package %s", arguments[i])}
	}
	var source []byte
	for _, name := range slices.Concat(pkg.TestGoFiles, pkg.XTestGoFiles) {
		source = append(source, check.Must(os.ReadFile(filepath.Join(pkg.Dir, name)))...)
	}
	for flag, kind := range map[string]string{"-run": "Test", "-bench": "Benchmark"} {
		patterns, _, _ := strings.Cut(value(flag), "/")
		functions := regexp.MustCompile(`\nfunc `+kind+`\w+`).FindAllString(string(source), -1)
		for pattern := range strings.SplitSeq(patterns, "|") {
			matches := func(f string) bool {
				return regexp.MustCompile(pattern).MatchString(strings.TrimPrefix(f, "\nfunc "))
			}
			if !slices.Contains([]string{"", "-", "^$"}, pattern) && !slices.ContainsFunc(functions, matches) {
				faults = append(faults, line.fault("%s has no %s that matches %s", arguments[i], kind, pattern))
			}
		}
	}
	return faults
}
