package result

// The key of a model's accuracy is one of these prefixes and the model's name.
const (
	TransferPrefix = "transfer_" // Trained on a synthetic graph and tested on the original.
	NativePrefix   = "native_"   // Trained and tested on a synthetic graph.
)

// The keys of the sizes that an experiment reports beside a generator's costs.
const (
	InputEdges  = "input_edges"
	OutputNodes = "output_nodes"
	OutputEdges = "output_edges"
)
