package result

// A History is how a network's training went.
type History struct {
	Name   string
	Epochs []Epoch
	Best   int // The epoch whose weights were kept.
}

// An Epoch describes a network's weights at one point of its training.
type Epoch struct {
	TrainLoss, ValidationLoss float64
	ValidationScore           float64 // Higher is better: an accuracy, an AUC, or else minus the loss.
}
