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
