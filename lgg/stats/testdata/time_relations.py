"""Print, as JSON, each peer's seconds and answer for each task on a relation.

The arguments are a file of distinct pairs as 32-bit integers, the number of nodes and, for a
relation of two modes, how many of them are sources. Those come first.
"""

import json
import sys

import igraph
import networkit as nk
import numpy as np
from numpy.typing import NDArray
from time_networkit_igraph import Task, measure

MOST_FOR_TRIADS = 10_000  # Nodes. igraph takes many minutes on a large graph with hubs.


def directed(pairs: NDArray[np.int32], n: int) -> dict[str, Task]:
    """Name each peer's fastest way to each statistic. NetworKit has no reciprocity and no triad census."""
    listed, ends = pairs.tolist(), (pairs[:, 0].astype(np.uint64), pairs[:, 1].astype(np.uint64))

    def build_igraph() -> igraph.Graph:
        return igraph.Graph(n, listed, directed=True)

    def build_networkit() -> nk.Graph:
        return nk.GraphFromCoo(ends, n=n, directed=True)

    a, b = build_igraph(), build_networkit()
    unasked = iter([a.copy() for _ in range(5)])  # igraph remembers whether a graph is connected.
    sinks = nk.centrality.SinkHandling.DistributeSinks
    tasks: dict[str, Task] = {
        "build/igraph": (build_igraph, igraph.Graph.ecount),
        "build/networkit": (build_networkit, nk.Graph.numberOfEdges),
        "degrees/igraph": (lambda: (a.outdegree(), a.indegree()), lambda both: both[0][0] + both[1][0]),
        "degrees/networkit": (
            lambda: [nk.centrality.DegreeCentrality(b, False, out, False).run() for out in (True, False)],
            lambda both: both[0].score(0) + both[1].score(0),
        ),
        "reciprocity/igraph": (a.reciprocity, float),
        "strong/igraph": (
            lambda: igraph.GraphBase.connected_components(next(unasked), "strong"),
            lambda of: max(of) + 1,
        ),
        "strong/networkit": (
            lambda: nk.components.StronglyConnectedComponents(b).run(),
            lambda c: c.numberOfComponents(),
        ),
        "pagerank/igraph": (a.pagerank, max),
        "pagerank/networkit": (
            lambda: nk.centrality.PageRank(b, tol=1e-11, distributeSinks=sinks).run(),
            lambda p: max(p.scores()),
        ),
    }
    if n <= MOST_FOR_TRIADS:
        tasks["triads/igraph"] = (a.triad_census, lambda census: census["120C"])
    return tasks


def two_modes(pairs: NDArray[np.int32], n: int, sources: int) -> dict[str, Task]:
    """Name igraph's projections, with their weights. NetworKit has none."""
    a, types = igraph.Graph(n, pairs.tolist()), [v >= sources for v in range(n)]
    return {
        "onto sources/igraph": (lambda: a.bipartite_projection(types, which=0), igraph.Graph.ecount),
        "onto targets/igraph": (lambda: a.bipartite_projection(types, which=1), igraph.Graph.ecount),
    }


def main(path: str, n: int, sources: int = 0) -> None:
    """Time every task."""
    pairs = np.fromfile(path, dtype="<i4").reshape(-1, 2)
    tasks = two_modes(pairs, n, sources) if sources else directed(pairs, n)
    print(json.dumps({name: measure(task) for name, task in tasks.items()}))


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
