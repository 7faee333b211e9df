package pairs

import (
	"slices"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"
)

// rates returns the ROC curve, from the highest threshold down.
func rates(positives, negatives []float64) (truePositives, falsePositives []float64) {
	scores := slices.Concat(positives, negatives)
	isPositive := append(slices.Repeat([]bool{true}, len(positives)), make([]bool, len(negatives))...)
	stat.SortWeightedLabeled(scores, isPositive, nil)
	truePositives, falsePositives, _ = stat.ROC(nil, scores, isPositive, nil)
	return truePositives, falsePositives
}

// AUC returns the area under the ROC curve: the chance that a positive outscores
// a negative, ties counting half. Neither list may be empty.
func AUC(positives, negatives []float64) float64 {
	truePositives, falsePositives := rates(positives, negatives)
	return integrate.Trapezoidal(falsePositives, truePositives)
}

// AveragePrecision returns the mean, over the positives, of the share of
// positives among all that score at least as much. Neither list may be empty.
func AveragePrecision(positives, negatives []float64) (mean float64) {
	recall, falsePositives := rates(positives, negatives)
	for i := 1; i < len(recall); i++ {
		right, wrong := recall[i]*float64(len(positives)), falsePositives[i]*float64(len(negatives))
		mean += (recall[i] - recall[i-1]) * right / (right + wrong)
	}
	return mean
}
