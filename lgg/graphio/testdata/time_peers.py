"""Print, as JSON, the seconds that each peer takes to read an edge list of so many edges."""

import json
import sys
import time
from collections.abc import Callable

import igraph
import networkit


def best_of_five(count_edges: Callable[[], int], edges: int) -> float:
    """Return the least time of a reader, which must find every edge."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        if count_edges() != edges:
            sys.exit("a peer read another graph")
        times.append(time.perf_counter() - start)
    return min(times)


def main(path: str, edges: int) -> None:
    """Time each peer's fastest reader, which takes only the ids 0 to n-1."""
    readers = {
        "igraph": lambda: igraph.Graph.Read_Edgelist(path, directed=False).ecount(),
        "networkit": lambda: networkit.graphio.EdgeListReader(" ", 0).read(path).numberOfEdges(),
    }
    print(json.dumps({name: best_of_five(reader, edges) for name, reader in readers.items()}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
