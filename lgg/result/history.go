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

// The key of a model's accuracy is one of these prefixes and the model's name.
const (
	TransferPrefix = "transfer_" // Trained on a stand-in and tested on the original.
	NativePrefix   = "native_"   // Trained and tested on a stand-in.
)
