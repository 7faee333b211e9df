package catalog

import "github.com/lgg-go/lggbench/lgg/dp"

// Mechanisms lists the mechanisms that answer queries with differential privacy.
func Mechanisms() List[dp.Mechanism] {
	return List[dp.Mechanism]{
		mechanism(dp.Laplace{}, "Laplace", "dwork2006", "any query, edge or node DP; noise for the worst graph"),
		mechanism(dp.Truncation{}, "Node truncation", "kasiviswanathan2013",
			"degrees, node DP; deletes the nodes of high degree"),
		mechanism(dp.Flowgraph{}, "Flowgraph", "raskhodnikova2016", "degrees, node DP; caps degrees by a maximum flow"),
		mechanism(dp.ThetaCumulative{}, "θ-cumulative", "day2016",
			"degrees, node DP; noise on the cumulative histogram of capped degrees"),
		mechanism(dp.ThetaConstrained{}, "θ-constrained", "day2016",
			"degrees, node DP; the same with isotonic regression"),
		mechanism(dp.ThetaOmega{}, "(θ,Ω)-histogram", "day2016", "degrees, node DP; noise on groups of capped degrees"),
		mechanism(dp.ThetaBlocks{}, "θ-blocks", "lgg day2016",
			"degrees, node DP; noise on blocks of the cumulative histogram; the usual choice"),
		mechanism(dp.SortedDegrees{}, "Sorted degrees", "hay2009", "degrees, edge DP; noise on the sorted list"),
		mechanism(dp.CumulativeDegrees{}, "Cumulative degrees", "lgg hay2009",
			"degrees, edge DP; noise on the cumulative histogram; the more accurate"),
		mechanism(dp.Smooth{}, "Smooth", "nissim2007 karwa2011",
			"triangles, stars, k-triangles and cliques, edge DP; Cauchy noise for the smooth sensitivity"),
		mechanism(dp.SmoothTight{}, "Smooth-tight", "lgg nissim2007 karwa2011", "the same with 5.9 times less noise"),
		mechanism(dp.NoisySensitivity{}, "Noisy sensitivity", "karwa2011",
			"k-triangles, edge DP with δ; gives an interval"),
		mechanism(dp.Ladder{}, "Ladder", "zhang2015",
			"triangles, stars, k-triangles and cliques, edge DP; the usual choice"),
		mechanism(dp.Recursive{}, "Recursive", "chen2013",
			"triangles and cliques, edge or node DP; caps the busiest edges or nodes"),
		mechanism(dp.R2T{}, "R2T", "dong2022",
			"edges, triangles and cliques, node DP; the largest of many capped counts"),
		mechanism(dp.GEMPack{}, "GEM-Pack", "lgg raskhodnikova2016 dong2022",
			"edges, triangles and cliques, node DP; one capped count; the usual choice"),
		mechanism(dp.TwoRounds{}, "Two rounds", "imola2021",
			"triangles, local edge DP; nobody is trusted with the graph"),
	}
}

func mechanism(m dp.Mechanism, title, source, summary string) Entry[dp.Mechanism] {
	return Entry[dp.Mechanism]{m, title, source, summary, family{}}
}

// Mechanism returns the mechanism of that name, with options such as "max_theta=20".
func Mechanism(name string, options ...string) (dp.Mechanism, error) {
	return Mechanisms().find("mechanism", name, options)
}
