"""Check what the blocks of docs/python.md loaded, and write files as the peers do.

It runs after those blocks, in their namespace.
"""
# ruff: noqa: F821

import datetime
import decimal

import igraph
import pyarrow as pa
import pyarrow.parquet as pq

ids = ["007", "NA", "Zoë, Li", "9007199254740993"]
pairs = {("007", "NA"): 1.5, ("NA", "Zoë, Li"): 2.0}

assert data.validate() and data.is_undirected() and data.num_nodes == 4 and data.num_edges == 4
assert data.y.tolist() == [1, -1, 1, 0] and data.train_mask.tolist() == [True, True, False, False]
assert data.x[0].tolist() == [30, 0, 1.5, 1, 19753]
assert arrays["node_ids"].tolist() == ids and arrays["class_names"].tolist() == ["blue", "red"]
assert {(e.source, e.target): e.weight for e in edges.itertuples()} == pairs
assert nodes["id"].tolist() == typed["id"].tolist() == list(graph) == ids
assert list(nodes) == list(typed) == ["id", "age", "score", "paid", "joined", "team", "split"]
assert [str(typed[name].dtype) for name in ("age", "score", "paid")] == ["Int64", "Float64", "boolean"]
assert typed["age"].isna().tolist() == [False, True, False, False]
assert typed["joined"][1] == datetime.date(1624, 7, 1)
assert nx.get_edge_attributes(graph, "weight") == pairs
assert graph.nodes["007"] == {
    "age": 30,
    "score": 1.5,
    "paid": True,
    "joined": "2024-01-31",
    "team": "red",
    "split": "train",
}
assert adjacency.toarray().tolist() == [[0, 1.5, 0, 0], [1.5, 0, 2, 0], [0, 2, 0, 0], [0, 0, 0, 0]]

graph.graph.clear()
nx.write_graphml(graph, "networkx.graphml")
nx.write_gexf(graph, "networkx.gexf")
nx.write_gml(graph, "networkx.gml")
nx.write_pajek(graph, "networkx.net")
igraph.Graph.from_networkx(graph, vertex_attr_hashable="label").write_gml("igraph.gml")
scipy.io.mmwrite("scipy.mtx", adjacency)
edges.to_parquet("pandas.parquet", compression="zstd")
pd.DataFrame(
    {
        "small": np.array([200, 1, 2, 3], dtype=np.uint8),
        "ratio": np.array([0.1, np.nan, 2, -3], dtype=np.float32),
        "kind": pd.Categorical(["w", "x", "y", None]),
        "seen": pd.to_datetime(["2024-01-31 10:00:00.5+02:00", None, None, None]),
        "price": [decimal.Decimal("-1.25"), decimal.Decimal("3.00"), None, None],
        "tags": [[1], [], [2, 3], None],
    },
    index=pd.Index(ids, name="id"),
).to_parquet("pandas-nodes.parquet", row_group_size=3)
spark = pa.table({"id": ids, "seen": [datetime.datetime(1969, 12, 31, 23, 0, 1)] * 4})
pq.write_table(spark, "spark-nodes.parquet", use_deprecated_int96_timestamps=True)
