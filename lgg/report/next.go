package report

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/catalog"
	"github.com/lgg-go/lggbench/lgg/eval/attack"
	"github.com/lgg-go/lggbench/lgg/eval/leak"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
)

// A maker is the generator of a synthetic graph. It is zero unless that is one of the catalogue's.
type maker struct {
	name    string
	options map[string]string // Each one's value, or else its default, or "" if neither is known.
	given   bool              // Whether the values are those that were used.
}

var defaultInHelp = regexp.MustCompile(`\(default (\d+)\)`)

func makerOf(q Request, release *private.Receipt) maker {
	m := maker{name: q.Synthetic.Origin().Method, options: map[string]string{}, given: q.Generator != nil}
	if m.given {
		m.name = q.Generator.Name()
	}
	listed, err := catalog.Generator(m.name)
	if err != nil {
		return maker{}
	}
	for _, option := range settings.List(listed) {
		m.options[option.Name] = ""
		if match := defaultInHelp.FindStringSubmatch(option.Help); match != nil {
			m.options[option.Name] = match[1]
		}
	}
	for _, assignment := range settings.Assignments(q.Generator) {
		name, value, _ := strings.Cut(assignment, "=")
		m.options[name] = value
	}
	if release != nil && m.has("epsilon") && m.options["epsilon"] == "" {
		m.options["epsilon"], m.given = fmt.Sprint(release.Guarantee.Epsilon), true
	}
	return m
}

func (m maker) has(option string) bool {
	_, has := m.options[option]
	return has
}

// groupOption names the option that sets how many records stand behind each figure of the model, or is empty.
func (m maker) groupOption() string {
	options := []string{"min_group", "k", "cluster_size"}
	if i := slices.IndexFunc(options, m.has); i >= 0 {
		return options[i]
	}
	return ""
}

// double advises to double an option, and gives the value if the present one is known.
func (m maker) double(option string) string { return m.scale(option, 2, "twice") }

func (m maker) halve(option string) string { return m.scale(option, 0.5, "half") }

func (m maker) scale(option string, factor float64, word string) string {
	advice := fmt.Sprintf("Make the copy again with %s the %s of %s", word, option, m.name)
	value, err := strconv.ParseFloat(m.options[option], 64)
	switch {
	case err != nil:
		return advice + "."
	case m.given:
		return fmt.Sprintf("%s: --set %s=%v.", advice, option, factor*value)
	}
	return fmt.Sprintf("%s: --set %s=%v, if you used the default.", advice, option, factor*value)
}

// next returns the one thing to change, for privacy first and then for use.
func (r *Report) next(m maker) string {
	switch {
	case r.Verdict == NotJudged:
		return "Evaluate it again, with privacy among the aspects."
	case r.Verdict == Leak:
		return r.againstLeaks(m, func(f leak.Finding) bool { return f.Leak != "" })
	case r.ignored != nil:
		return "Take what was not read out of the copy's files, and evaluate it again."
	case r.uncompared != nil:
		return readBothWhole + "."
	case r.Borderline:
		return r.againstLeaks(m, func(f leak.Finding) bool { return f.Borderline })
	case r.synthetic.Origin().Simulated():
		return "Make the copy again with --ledger in place of --simulate, so that its guarantee holds."
	case r.Release != nil && r.Verdict != Guaranteed:
		return "No setting mends this: what the ledger's releases have disclosed is spent. Publish fewer of them."
	}
	return r.againstLosses(m)
}

func (r *Report) againstLeaks(m maker, counts func(leak.Finding) bool) string {
	var columns []string
	var inFiles, inLinks bool
	for _, f := range r.alarms {
		if counts(f) {
			columns = append(columns, f.Columns...)
			inFiles = inFiles || f.Key == copiedFile
			inLinks = inLinks || isOfLinks(f)
		}
	}
	columns = slices.Compact(slices.Sorted(slices.Values(columns)))
	switch {
	case inFiles && !r.Findings.Leak():
		return "Take the original's files out of the copy's folder."
	case m.has("public") && columns != nil && r.Release == nil:
		return "Make the copy again without " + prose.List(columns) + " in the option public of " + m.name + "."
	case m.has("epsilon"):
		return m.halve("epsilon") + " That adds more noise."
	case m.groupOption() != "" && (!inLinks || m.name == "mosaic" || m.has("k")):
		return m.double(m.groupOption()) + " That hides each record in a larger group."
	case r.typed:
		return "Make new rows, with new links and new times, as lgg generate mosaic does. New ids, a new order or a " +
			"shift in time hide no real row. " +
			"If a table holds no secret, say so in the original's schema, with public = true."
	case inLinks:
		return "Make new links, as lgg generate mosaic does. New names do not hide a pattern of real links."
	case columns != nil:
		return "Replace the values of " + prose.List(columns) + " with made-up ones, or leave them out of the copy."
	}
	return "Make the copy with a method that starts from no real record, such as lgg generate mosaic."
}

// isOfLinks reports whether a finding is about the edges, and not about what the nodes hold.
func isOfLinks(f leak.Finding) bool {
	return !slices.Contains([]string{
		leak.Values, leak.Extremes, leak.Combinations, leak.SameTable, leak.NearTable, leak.SameFeatures,
		leak.NearFeatures, attack.NodeMembership, attack.AttributeMembership, copiedFile,
	}, f.Key)
}

func (r *Report) againstLosses(m maker) string {
	losses := slices.DeleteFunc(slices.Clone(r.judgements), func(j judgement) bool { return j.outcome != lost })
	isLost := func(p purpose) bool {
		return slices.ContainsFunc(losses, func(j judgement) bool { return j.purpose == p })
	}
	remedy := ""
	for _, j := range losses {
		isFirst := remedy == "" || remedy == smallerGroups || j.remedy == typedRemedy
		if j.remedy != "" && isFirst && m.suits(j.remedy) {
			remedy = j.remedy // Smaller groups cost privacy, so any other comes first.
		}
	}
	group, _ := strconv.Atoi(m.options["min_group"])
	switch {
	case len(r.judgements) == 0:
		return "Evaluate it again with all the aspects, to learn what it is good for."
	case len(losses) == 0:
		return "Nothing: no loss was found that a setting could mend."
	case m.name == "mosaic" && r.typed && !r.synthetic.Typed():
		return "Make the copy again without --plain, and save it as a folder, which holds directions, times and tables."
	case m.has("epsilon"):
		return ifUnfit(m.double("epsilon")) + " That protects less, and spends more of the budget."
	case remedy != "":
		return remedy
	case group >= 10 && group%2 == 0 && (m.name == "mosaic" || isLost(describingNodes)):
		return ifUnfit(m.halve("min_group")) + " That keeps more detail, and protects less."
	case m.name != "mosaic":
		return ifUnfit("Try lgg generate mosaic, which keeps the columns and how the records are linked.")
	}
	return "Nothing: no setting is known to bring back what is lost."
}

func ifUnfit(advice string) string {
	return "Nothing, if it is good for what you need. Otherwise " + uncapitalized(advice)
}

// suits reports whether a remedy applies: it names no option that the generator lacks, nor that generator itself.
func (m maker) suits(remedy string) bool {
	isLacking := func(option string) bool { return strings.Contains(remedy, option) && !m.has(option) }
	isItself := m.name != "" && strings.Contains(remedy, "such as "+m.name)
	isOfLgg := m.name == "" && strings.Contains(remedy, "--nodes")
	return !isLacking("min_group") && !isLacking("order") && !isItself && !isOfLgg
}
