"""Runs SDV's multi-table synthesizer, and scores any copy with SDMetrics, for BenchmarkBesideSDV.

Usage: time_sdv.py draw REAL COPY    saves HMA's copy and its times in the folder COPY
       time_sdv.py score REAL COPY   prints the scores as JSON

REAL is a typed graph that lgg saved with Parquet tables. COPY is another, or what draw saved.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import tomllib
from sdmetrics.reports import DiagnosticReport, QualityReport

Tables = dict[str, pd.DataFrame]
Json = dict[str, Any]

SDTYPES = {
    "integer": "numerical",
    "real": "numerical",
    "boolean": "boolean",
    "category": "categorical",
    "date": "datetime",
}


def schema_of(folder: Path) -> Json:
    return dict(tomllib.loads((folder / "graph.toml").read_text())["tables"])


def read_table(folder: Path, table: Json) -> pd.DataFrame:
    """Returns one table, with its ids as text and with any labels that are kept in an array as a column."""
    files = table.get("file", [])
    parts = [pd.read_parquet(folder / name) for name in ([files] if isinstance(files, str) else files)]
    rows = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    if "labels" in table.get("arrays", {}):
        rows["label"] = np.load(folder / table["arrays"]["labels"]).astype(str)
        rows["id"] = rows.pop(table["id"]) if "id" in table else rows.index
    for name in rows:
        if name in ("id", table.get("id"), *table.get("links", {})):
            rows[name] = rows[name].astype(str)
        elif pd.api.types.infer_dtype(rows[name]) in ("date", "datetime", "datetime64"):
            times = pd.to_datetime(rows[name], utc=True).dt.tz_localize(None)
            rows[name] = times.astype("datetime64[ns]")  # SDV misreads any other unit.
    return rows


def read(folder: Path, schema: Json) -> Tables:
    """Returns a folder's tables. One that has no file in the original gets the ids that its links use."""
    if not (folder / "graph.toml").exists():
        return {name: pd.read_parquet(folder / f"{name}.parquet") for name in schema}
    tables = {name: read_table(folder, table) for name, table in schema_of(folder).items()}
    for name, table in schema.items():
        if "file" not in table and "arrays" not in table:
            used = [tables[child][key] for child, key, parent in links_of(schema) if parent == name]
            tables[name] = pd.DataFrame({"id": pd.concat(used).unique()})
    return tables


def links_of(schema: Json) -> list[tuple[str, str, str]]:
    return [(name, key, parent) for name, table in schema.items() for key, parent in table.get("links", {}).items()]


def describe_column(name: str, table: Json, values: pd.Series) -> Json:
    """Gives a column the kind that lgg read. Names and free text are made up by both sides, and are not scored."""
    if name in ("id", table.get("id"), *table.get("links", {})):
        return {"sdtype": "id"}
    kind = table.get("columns", {}).get(name, "category")
    kind = kind if isinstance(kind, str) else kind["kind"]
    if kind == "integer" and values.nunique() <= 10:  # SDV fits a smooth law to numbers, which suits no flag.
        kind = "category"
    return {"sdtype": SDTYPES[kind]} if kind in SDTYPES else {"sdtype": "unknown", "pii": True}


def describe(schema: Json, real: Tables) -> Json:
    """Returns SDV's metadata."""
    tables: Json = {
        name: {"columns": {column: describe_column(column, table, real[name][column]) for column in real[name]}}
        for name, table in schema.items()
    }
    relationships = []
    for child, key, parent in links_of(schema):
        tables[parent]["primary_key"] = schema[parent].get("id", "id")
        relationships.append(
            {
                "parent_table_name": parent,
                "parent_primary_key": tables[parent]["primary_key"],
                "child_table_name": child,
                "child_foreign_key": key,
            }
        )
    return {"tables": tables, "relationships": relationships}


def draw(schema: Json, real: Tables, folder: Path) -> None:
    from sdv.metadata import Metadata
    from sdv.multi_table import HMASynthesizer

    synthesizer = HMASynthesizer(Metadata.load_from_dict(describe(schema, real)), verbose=False)
    start = time.process_time()
    synthesizer.fit(real)
    fitted = time.process_time()
    largest = max(real, key=lambda name: len(real[name]))
    copy = synthesizer.sample(len(real[largest]), largest)  # The original's size.
    times = {"fit-cpu-s": fitted - start, "sample-cpu-s": time.process_time() - fitted}
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in copy.items():
        rows.to_parquet(folder / f"{name}.parquet")
    (folder / "times.json").write_text(json.dumps(times))


def judge(report: Any, schema: Json, real: Tables, copy: Tables) -> Any:
    report.generate(real, {name: copy[name][list(real[name])] for name in real}, describe(schema, real), verbose=False)
    return report


def score(schema: Json, real: Tables, copy: Tables) -> dict[str, float]:
    """Returns the scores from 0 to 100. The private quality leaves out all columns of public tables but their ids."""
    quality = judge(QualityReport(), schema, real, copy)
    scores = {"quality": quality.get_score(), "diagnostic": judge(DiagnosticReport(), schema, real, copy).get_score()}
    for name, value in quality.get_properties().itertuples(index=False):
        scores[name.lower().replace(" ", "-")] = value
    bare = {name: real[name][[table["id"]]] for name, table in schema.items() if table.get("public")}
    if bare:
        scores["private-quality"] = judge(QualityReport(), schema, real | bare, copy).get_score()
    return {name: 100 * value for name, value in scores.items() if pd.notna(value)}


def main(step: str, original: Path, copy: Path) -> None:
    schema = schema_of(original)
    real = read(original, schema)
    if step == "draw":
        draw(schema, real, copy)
    else:
        print(json.dumps(score(schema, real, read(copy, schema))))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
