package result

// A History is how a GNN's training went.
type History struct {
	Name   string  `json:"name"`
	Epochs []Epoch `json:"epochs"`
	Best   int     `json:"best"` // The epoch whose weights were kept.
}

// An Epoch describes a GNN's weights at one point of its training.
type Epoch struct {
	TrainLoss       float64 `json:"train_loss"`
	ValidationLoss  float64 `json:"validation_loss"`
	ValidationScore float64 `json:"validation_score"` // Higher is better: an accuracy, an AUC, or else minus the loss.
}

// A LossCurve is how one loss of a learned generator went during its training.
type LossCurve struct {
	Name   string      `json:"name"`
	Points []LossPoint `json:"points"`
}

// A LossPoint is the mean loss from the point before up to a step.
type LossPoint struct {
	Step int     `json:"step"`
	Loss float64 `json:"loss"`
}
