package catalog

import "github.com/lgg-go/lggbench/lgg/gnn"

// Models lists the GNNs, and the MLP that is their baseline.
func Models() List[gnn.Model] {
	return List[gnn.Model]{
		model(gnn.MLP{}, "MLP", "rumelhart1986", "multilayer perceptron; ignores the edges"),
		model(gnn.SGC{}, "SGC", "wu2019", "linear model of smoothed features"),
		model(gnn.GCN{}, "GCN", "kipf2017", "graph convolutional network"),
		model(gnn.GAT{}, "GAT", "velickovic2018", "weighs neighbours by attention"),
		model(gnn.GATv2{}, "GATv2", "brody2022", "attention whose ranking depends on the node that asks"),
		model(gnn.Cheb{}, "ChebNet", "defferrard2016", "polynomial filters of the Laplacian"),
		model(gnn.SAGE{}, "GraphSAGE", "hamilton2017", "weighs a node apart from the mean of its neighbours"),
		model(gnn.APPNP{}, "APPNP", "gasteiger2019", "spreads an MLP's predictions by personalised PageRank"),
		model(gnn.GIN{}, "GIN", "xu2019", "sums neighbours, and so can count them"),
		model(gnn.GCNII{}, "GCNII", "chen2020", "deep GCN that keeps returning to its first layer"),
		model(gnn.RGCN{}, "R-GCN", "schlichtkrull2018", "for typed graphs: a weight for each relation and its inverse"),
		model(gnn.MetapathSGC{}, "Metapath SGC", "wu2019 yang2023",
			"for typed graphs: linear model of the means along chains of relations"),
	}
}

func model(m gnn.Model, title, source, summary string) Entry[gnn.Model] {
	return Entry[gnn.Model]{m, title, source, summary, family{}}
}

// Model returns the model of that name, with options such as "heads=4".
func Model(name string, options ...string) (gnn.Model, error) {
	return Models().find("model", name, options)
}
