"""Execute the notebook on standard input with the kernel named by the argument.

Standard output gets a line of JSON before each code cell, for each step of its progress
bar, and for its notices once it has ended well. A last one has the executed notebook,
its HTML and, if a cell failed, which and why. It stops there.
"""

import html
import json
import os
import re
import sys
from typing import Any

import nbformat
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert import HTMLExporter
from nbconvert.preprocessors import ClearOutputPreprocessor, CoalesceStreamsPreprocessor, ExecutePreprocessor
from nbformat import NotebookNode

# gonb reports success for a program that panics or exits. Its one sign is a line like this.
ABNORMAL_EXIT = re.compile(r"(exit status \d+|signal: [a-z ]+(\(core dumped\))?)\s*\Z")
POSITION = re.compile(r"^\S*main\.go:\d+:\d+: ", re.MULTILINE)
PROGRESS_BAR = re.compile(r"<progress.*<small>(.*)</small>")
COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class CellFailedError(Exception):
    """The cell's program did not end normally."""


def report(**fields: object) -> None:
    """Send one line to the lgg command."""
    print(json.dumps(fields), flush=True)


def complaints(cell: NotebookNode) -> str:
    """Return what the cell wrote to standard error, and its compile errors."""
    texts = [output.text for output in cell.outputs if output.get("name") == "stderr"]
    texts += [POSITION.sub("", output.evalue) for output in cell.outputs if output.output_type == "error"]
    return COLOUR.sub("", "".join(texts))


def tidy(notebook: NotebookNode) -> None:
    """Remove what differs between two runs of the same notebook, and finished progress bars."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("data") != {"text/html": ""}]
    CoalesceStreamsPreprocessor().preprocess(notebook, {})
    notebook.metadata.get("language_info", {}).pop("version", None)


def main(kernel: str, title: str) -> None:
    """Execute the notebook, and report on it."""
    notebook = nbformat.reads(sys.stdin.buffer.read().decode(), as_version=4)
    ClearOutputPreprocessor().preprocess(notebook, {})
    code = [i for i, cell in enumerate(notebook.cells) if cell.cell_type == "code" and cell.source.strip()]
    started: list[NotebookNode] = []

    def before(cell: NotebookNode, **_: object) -> None:
        started.append(cell)
        report(cell=len(started), cells=len(code))

    def after(cell: NotebookNode, **_: object) -> None:
        streams = (output.text for output in cell.outputs if output.get("name") == "stderr")
        if any(ABNORMAL_EXIT.search(text) for text in streams):
            raise CellFailedError
        if not any(output.output_type == "error" for output in cell.outputs):
            report(notices=complaints(cell))

    executor = ExecutePreprocessor(
        kernel_name=kernel, timeout=None, record_timing=False, on_cell_execute=before, on_cell_executed=after
    )
    executor.config.KernelManager.transport = "ipc"
    executor.config.KernelManager.ip = os.path.join(os.environ["JUPYTER_RUNTIME_DIR"], "kernel")
    process = executor.process_message

    def relay_progress(message: dict[str, Any], *rest: object) -> object:
        if bar := PROGRESS_BAR.search(message["content"].get("data", {}).get("text/html", "")):
            report(detail=html.unescape(bar[1]))
        return process(message, *rest)

    executor.process_message = relay_progress
    failure = None
    try:
        executor.preprocess(notebook)
    except (CellFailedError, CellExecutionError, DeadKernelError):
        cell = started[-1]
        failure = {"cell": len(started), "source": cell.source, "output": complaints(cell) or "the kernel died"}
    tidy(notebook)
    page, _ = HTMLExporter().from_notebook_node(notebook, {"metadata": {"name": title}})
    report(notebook=nbformat.writes(notebook) + "\n", html=page, failure=failure)


if __name__ == "__main__":
    main(*sys.argv[1:])
