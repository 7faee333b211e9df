"""Print, as JSON, each peer's seconds and answer for each task on a graph.

The arguments are an edge list with the ids 0 to n-1, and a JSON object that gives the number
of nodes, the sources of searches and, for the block model, its sizes and probabilities.
"""

import json
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import igraph
import networkit as nk
import numpy as np

# Some work, and what turns its outcome into a number that lgg's must match, if one does.
Task = tuple[Callable[[], Any], Callable[[Any], Any] | None]


def measure(task: Task) -> dict[str, float]:
    """Take the best of five runs, or of as many as start within three seconds."""
    work, answer = task
    times: list[float] = []
    cpu: list[float] = []
    while len(times) < 5 and sum(times) < 3:
        start, cpu_start = time.perf_counter(), time.process_time()
        outcome = work()
        times.append(time.perf_counter() - start)
        cpu.append(time.process_time() - cpu_start)
    return {"seconds": min(times), "cpu": min(cpu)} | ({"answer": float(answer(outcome))} if answer else {})


def unit_mean(vector: Any) -> Any:
    """Return the mean of a vector scaled to length 1."""
    return np.mean(vector) / np.linalg.norm(vector)


def statistics(path: str, sources: list[int]) -> dict[str, Task]:
    """Name each peer's fastest way to each statistic. igraph's diameter searches from all nodes, so it is left out."""
    reader = nk.graphio.EdgeListReader(" ", 0)
    a, b = igraph.Graph.Read_Edgelist(path, directed=False), reader.read(path)
    n, k = a.vcount(), len(sources)
    unasked = iter([a.copy() for _ in range(5)])  # igraph remembers that a graph is connected, and then does no search.
    return {
        "read/igraph": (lambda: igraph.Graph.Read_Edgelist(path, directed=False), igraph.Graph.ecount),
        "read/networkit": (lambda: reader.read(path), nk.Graph.numberOfEdges),
        "components/igraph": (lambda: igraph.GraphBase.connected_components(next(unasked)), lambda of: max(of) + 1),
        "components/networkit": (lambda: nk.components.ConnectedComponents(b).run(), lambda c: c.numberOfComponents()),
        "components/networkit parallel": (
            lambda: nk.components.ParallelConnectedComponents(b).run(),
            lambda c: c.numberOfComponents(),
        ),
        "clustering/igraph": (lambda: a.transitivity_avglocal_undirected(mode="zero"), float),
        "clustering/networkit": (
            lambda: nk.centrality.LocalClusteringCoefficient(b, turbo=True).run(),
            lambda c: np.mean(c.scores()),
        ),
        "diameter/networkit": (
            lambda: nk.distance.Diameter(b, algo=nk.distance.DiameterAlgo.EXACT).run(),
            lambda d: d.getDiameter()[0],
        ),
        "eigenvector/igraph": (a.eigenvector_centrality, unit_mean),
        "eigenvector/networkit": (lambda: nk.centrality.EigenvectorCentrality(b).run(), None),
        "closeness/igraph": (lambda: a.closeness(vertices=sources), np.mean),
        "closeness/networkit": (lambda: nk.distance.SPSP(b, sources).run(), None),
        "betweenness/igraph": (
            lambda: a.betweenness(sources=sources),
            lambda scores: max(scores) * 2 * n / k / (n - 1) / (n - 2),
        ),
        "betweenness/networkit": (lambda: nk.centrality.EstimateBetweenness(b, k, False, True).run(), None),
    }


def generators(n: int, sizes: list[int], density: list[list[float]]) -> dict[str, Task]:
    """Name each peer's generators. NetworKit's R-MAT is fastest at a power of two, so it gets the one below n."""
    scale, edges = n.bit_length() - 1, nk.Graph.numberOfEdges
    rmat = nk.generators.RmatGenerator(scale, round(7 * n / 2**scale), 0.57, 0.19, 0.19, 0.05)
    return {
        "ba/igraph": (lambda: igraph.Graph.Barabasi(n, 7), igraph.Graph.ecount),
        "ba/networkit": (lambda: nk.generators.BarabasiAlbertGenerator(7, n).generate(), edges),
        "ba/networkit parallel": (lambda: nk.generators.BarabasiAlbertGenerator(7, n, 0, False).generate(), edges),
        "sw/igraph": (lambda: igraph.Graph.Watts_Strogatz(1, n, 7, 0.1), igraph.Graph.ecount),
        "sw/networkit": (lambda: nk.generators.WattsStrogatzGenerator(n, 7, 0.1).generate(), edges),
        "rmat/networkit": (rmat.generate, edges),
        "sbm/igraph": (lambda: igraph.Graph.SBM(density, sizes), igraph.Graph.ecount),
    }


def main(path: str, given: dict[str, Any]) -> None:
    """Time every task."""
    warnings.filterwarnings("ignore", "Some eigenvector centralities are nearly zero")
    tasks = statistics(path, given["sources"]) | generators(given["nodes"], given["sizes"], given["density"])
    print(json.dumps({name: measure(task) for name, task in tasks.items()}))


if __name__ == "__main__":
    main(sys.argv[1], json.loads(sys.argv[2]))
