"""Holds the answers that package frame saved in a folder to those of pandas and networkx."""

import sys
from pathlib import Path

import networkx as nx
import pandas as pd


def answers(folder: Path) -> dict[str, pd.DataFrame]:
    df = pd.read_csv(folder / "nodes.csv", parse_dates=["joined", "last_seen"])
    g = nx.from_pandas_edgelist(pd.read_csv(folder / "edges.csv"), "member_a", "member_b")
    g.add_nodes_from(df.set_index("member").to_dict("index").items())
    df["degree"] = df.member.map(dict(g.degree))
    age, plan = df.set_index("member").age, df.set_index("member").plan
    statistics = [
        nx.pagerank(g, tol=1e-14, max_iter=1000),
        nx.closeness_centrality(g),
        nx.betweenness_centrality(g),
        nx.clustering(g),
        nx.triangles(g),
        nx.core_number(g),
        nx.shortest_path_length(g, df.member[0]),
        {v: age[list(g[v])].mean() for v in g},
    ]
    groups = df.groupby([df.town, df.last_seen.dt.year], dropna=False)
    of_age = groups.age.agg(["mean", "median", "std"])
    by_plan = df.groupby("plan").age
    older = df.member[df.age > 30]
    coefficients = [
        nx.attribute_assortativity_coefficient(g, "town"),
        nx.numeric_assortativity_coefficient(g, "spent"),
        nx.degree_assortativity_coefficient(g),
    ]
    condition = "(20 < age <= 40 or spent / degree > 50) and town not in ['east'] and not last_seen < '2022'"
    finite = df.assign(degree=df.degree.replace(0, float("nan")))  # To divide by 0 gives lgg no value.
    matching = [e for e in g.edges if any(plan[u] == "free" and age[v] > 40 for u, v in (e, e[::-1]))]
    summaries = [groups.size(), groups.age.count(), groups.spent.sum(), of_age, groups.spent.var(), groups.age.min()]
    summaries += [groups.spent.max(), groups.age.nunique(), groups.age.first(), groups.spent.quantile(0.9)]
    return {
        "statistics": pd.concat([df.member, df.degree, *(df.member.map(s) for s in statistics)], axis=1),
        "where": finite.query(condition)[["member"]],
        "sort": df.sort_values(["plan", "age", "last_seen", "member"], ascending=[False, True, False, True])[
            ["member"]
        ],
        "groups": pd.concat(summaries, axis=1, ignore_index=True).reset_index(),
        "transform": pd.concat(
            [(df.age - by_plan.transform("mean")) / by_plan.transform("std"), by_plan.rank()], axis=1
        ),
        "crosstab": pd.crosstab(df.town, df.plan).reset_index(),
        "describe": df[["age", "spent"]].describe().T.reset_index(),
        "correlation": df[["age", "spent", "degree"]].corr().reset_index(),
        "assortativity": pd.DataFrame({"column": ["town", "spent", "degree"], "r": coefficients}),
        "subgraph": pd.concat([older, older.map(dict(g.subgraph(older).degree))], axis=1),
        "edges": pd.DataFrame([len(matching)]),
    }


def main(folder: Path) -> None:
    wanted = answers(folder)
    for name, want in wanted.items():
        got = pd.read_parquet(folder / f"{name}.parquet")
        want = want.set_axis(got.columns, axis=1).reset_index(drop=True)
        pd.testing.assert_frame_equal(got, want, check_dtype=False, rtol=1e-9, atol=1e-9, obj=name)
    print(len(wanted), "answers agree")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
