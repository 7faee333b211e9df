package utility

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/result"
)

// Compare sums up the rows of [Transfer] over the models, for each graph, method
// and seed. It gives the mean transfer accuracy, and its gap to the original's,
// which is negative for a gain. The rest asks whether the synthetic graph would lead to
// the right choice of model:
//
//   - Pearson's and Spearman's correlation between the models' native accuracies and those on the original;
//   - the same without the MLP, whose distance from the rest can explain all of the first;
//   - the same with transfer accuracies in place of native ones;
//   - the regret: what is lost on the original by choosing the synthetic graph's best model, or any of those that tie.
//
// For the original these are the ceiling: how well it agrees with itself under the next seed.
//
// Reference: LGGBench, section 3.3 and table 5, which has the first two correlations.
func Compare(rows result.Rows) (derived result.Rows) {
	for _, own := range rows.Prefixed(result.TransferPrefix, result.NativePrefix).BySetting() {
		var models []string
		for _, metric := range own.Prefixed(result.TransferPrefix).Metrics() {
			models = append(models, strings.TrimPrefix(metric.Key, result.TransferPrefix))
		}
		seeds := own.BySeed()
		for i, trial := range seeds {
			for _, run := range trial.ByMethod() {
				for _, m := range compare(trial, seeds[(i+1)%len(seeds)], models, run[0].Method) {
					derived = append(derived, run[0].With(m))
				}
			}
		}
	}
	return derived
}

// Table5 returns the rows of LGGBench's table 5: each model's transfer accuracy,
// their mean and its gap, and the two correlations.
func Table5(rows result.Rows) result.Rows {
	return append(rows.Prefixed(result.TransferPrefix), Compare(rows).Where(func(r result.Row) bool {
		return r.Metric.Goal != result.Unranked || strings.HasPrefix(r.Metric.Key, "mean_")
	})...)
}

// Gaps returns for each model the accuracy of training on the original, less its
// transfer accuracy under the same seed. A gain is negative.
func Gaps(rows result.Rows) (gaps result.Rows) {
	for _, own := range rows.Prefixed(result.TransferPrefix).BySetting() {
		for _, trial := range own.BySeed() {
			for _, r := range trial.Where(func(r result.Row) bool { return r.Method != result.Original }) {
				model := strings.TrimPrefix(r.Metric.Key, result.TransferPrefix)
				baseline := gather(trial, result.Original, result.TransferPrefix, model)
				r.Value = combine(meanGap, baseline, gather(trial, r.Method, result.TransferPrefix, model))
				r.Metric = percentage("gap_"+model, strings.TrimSuffix(r.Metric.Title, "accuracy")+"gap", result.Lower)
				gaps = append(gaps, r)
			}
		}
	}
	return gaps
}

// accuracies holds a number for each model, or the reason why one is missing.
type accuracies struct {
	values  []float64
	missing string
}

func gather(rows result.Rows, method, prefix string, models ...string) (a accuracies) {
	for _, model := range models {
		value := rows.Summary(method, prefix+model).Mean
		x, _ := value.Float()
		a.values = append(a.values, x)
		a.missing = cmp.Or(a.missing, value.Reason())
	}
	return a
}

func combine(statistic func(target, other []float64) result.Value, target, other accuracies) result.Value {
	if reason := cmp.Or(target.missing, other.missing); reason != "" {
		return result.Undefined(reason)
	}
	return statistic(target.values, other.values)
}

// compare sums up one method, from the rows of one seed and of the next.
func compare(rows, next result.Rows, models []string, method string) (measurements []result.Measurement) {
	add := func(metric result.Metric, value result.Value) {
		measurements = append(measurements, result.Measurement{Metric: metric, Value: value})
	}
	rival := func(prefix string, models []string) accuracies {
		switch {
		case method != result.Original:
			return gather(rows, method, prefix, models...)
		case next[0].Seed == rows[0].Seed:
			return accuracies{missing: "the ceiling needs two seeds"}
		}
		return gather(next, method, prefix, models...)
	}
	correlate := func(key, title string, goal result.Goal, prefix string, models []string) {
		target := gather(rows, result.Original, result.TransferPrefix, models...)
		metric := result.Metric{Aspect: result.Utility, Goal: goal, Decimals: 2}
		metric.Key, metric.Title = "pearson"+key, "Pearson"+title
		add(metric, combine(pearson, target, rival(prefix, models)))
		metric.Key, metric.Title = "spearman"+key, "Spearman"+title
		add(metric, combine(spearman, target, rival(prefix, models)))
	}
	target := gather(rows, result.Original, result.TransferPrefix, models...)
	transfer := gather(rows, method, result.TransferPrefix, models...)
	gnns := slices.DeleteFunc(slices.Clone(models), func(model string) bool { return model == "mlp" })
	add(percentage("mean_accuracy", "Mean accuracy", result.Unranked), combine(meanOfFirst, transfer, transfer))
	add(percentage("mean_gap", "Mean gap", result.Unranked), combine(meanGap, target, transfer))
	correlate("", "", result.Higher, result.NativePrefix, models)
	correlate("_without_mlp", " without the MLP", result.Unranked, result.NativePrefix, gnns)
	correlate("_of_transfer", " of transfer", result.Unranked, result.TransferPrefix, models)
	add(percentage("regret", "Regret", result.Unranked), combine(regret, target, rival(result.NativePrefix, models)))
	return measurements
}

func meanOfFirst(a, _ []float64) result.Value { return result.Number(stat.Mean(a, nil)) }

func meanGap(target, other []float64) result.Value {
	return result.Number(stat.Mean(target, nil) - stat.Mean(other, nil))
}

func pearson(a, b []float64) result.Value {
	switch {
	case len(a) < 3:
		return result.Undefined("a correlation needs three models")
	case slices.Min(a) == slices.Max(a) || slices.Min(b) == slices.Max(b):
		return result.Undefined("all models score the same")
	}
	return result.Number(stat.Correlation(a, b, nil))
}

func regret(target, believed []float64) result.Value {
	var losses []float64
	for i, x := range believed {
		if x == slices.Max(believed) {
			losses = append(losses, slices.Max(target)-target[i])
		}
	}
	return result.Number(stat.Mean(losses, nil))
}

func spearman(a, b []float64) result.Value {
	if linear := pearson(a, b); linear.Reason() != "" {
		return linear
	}
	return result.Spearman(a, b)
}
