"""Execute the notebook on standard input with the kernel named by the argument.

Standard output gets a line of JSON before each code cell, for each step of its progress
bar, and for its notices once it has ended well. A last one has the executed notebook,
its HTML and, if a cell failed, which and why. It stops there.
"""

import base64
import hashlib
import html
import json
import os
import re
import sys
from typing import Any
from xml.etree import ElementTree

import nbformat
from bs4 import BeautifulSoup
from jinja2 import pass_context
from latex2mathml.converter import convert_to_element
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbconvert.preprocessors import ClearOutputPreprocessor, CoalesceStreamsPreprocessor, ExecutePreprocessor
from nbformat import NotebookNode

# gonb reports success for a program that panics or exits. Its one sign is a line like this.
ABNORMAL_EXIT = re.compile(r"(exit status \d+|signal: [a-z ]+(\(core dumped\))?)\s*\Z")
POSITION = re.compile(r"^\S*main\.go:\d+:\d+: ", re.MULTILINE)
PROGRESS_BAR = re.compile(r"<progress.*<small>(.*)</small>")
COLOUR = re.compile(r"\x1b\[[0-9;]*m")

# With this policy a browser fetches nothing for the page, and runs no script but those added to it by their hashes.
POLICY = "default-src 'none'; img-src data:; media-src data:; font-src data:; style-src 'unsafe-inline'"
ADDRESSES = ("srcset", "poster", "ping")
# Brackets and roots stretch only in a font for mathematics, which Chromium does not look for by itself.
MATH_FONTS = 'math { font-family: "STIX Two Math", "Cambria Math", "Noto Sans Math", "DejaVu Math TeX Gyre", math }'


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


def formula(latex: str, display: str) -> str:
    """Return MathML, which a browser draws without a script, or the source if that cannot be converted."""
    try:
        math = convert_to_element(latex, display=display)
    except Exception:  # It has no common class for its errors.
        return f"<code>{html.escape(latex)}</code>"
    del math.attrib["xmlns"]  # HTML needs none, and in a heading nbconvert would turn it into a prefix.
    for element in math.iter():
        element.text = html.unescape(element.text or "")  # Symbols come as entities, and other text as it is.
    return ElementTree.tostring(math, encoding="unicode")


class FormulaRenderer(IPythonRenderer):  # type: ignore[misc]
    """Renders Markdown, and leaves nothing for a script to draw."""

    def inline_math(self, body: str) -> str:
        return formula(body, "inline")

    def block_math(self, body: str) -> str:
        return formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return formula(f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")

    def block_mermaidjs(self, code: str) -> str:
        return str(self.block_code(code))  # Only a script could draw it.


def markdown(source: str, attachments: dict[str, Any]) -> str:
    """Return a cell's Markdown as HTML that holds its formulas, and its pictures from the working folder."""
    renderer = FormulaRenderer(escape=False, attachments=attachments, embed_images=True)
    return str(MarkdownWithMath(renderer=renderer).render(source))


def script_hash(script: str) -> str:
    """Return the name by which a Content-Security-Policy allows a script."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def self_contained(page: str, own_scripts: list[str]) -> str:
    """Return the page without what would be fetched or run, but for one copy of each script with one of those hashes.

    A link stands for a picture or a frame from elsewhere.
    """
    soup = BeautifulSoup(page, "html.parser")
    scripts = {}
    for element in soup.select("script, link, base, meta[http-equiv]"):
        text = str(element.extract().string)
        if script_hash(text) in own_scripts:
            scripts[script_hash(text)] = text
    for text in scripts.values():
        soup.select("body")[0].append(soup.new_tag("script", string=text))
    for element in soup.select("img, iframe, frame, embed, object, video, audio"):
        source = element.select_one("source[src]") or element
        address = str(source.get("src") or source.get("data") or "")
        if element.name not in ("img", "video", "audio") or not address.startswith("data:"):
            element.replace_with(soup.new_tag("a", href=address, string=str(element.get("alt") or address[:200])))
    for element in soup.select("[srcset], [poster], [ping]"):
        element.attrs = {name: value for name, value in element.attrs.items() if name not in ADDRESSES}
    policy = f"{POLICY}; script-src {' '.join(scripts)}" if scripts else POLICY
    headers = {"Content-Security-Policy": policy, "X-DNS-Prefetch-Control": "off"}
    tags = [soup.new_tag("meta", attrs={"http-equiv": name, "content": value}) for name, value in headers.items()]
    soup.select("meta[charset]")[0].insert_after(*tags, soup.new_tag("style", string=MATH_FONTS))
    return str(soup)


def export(notebook: NotebookNode, title: str, own_scripts: list[str]) -> str:
    """Return the notebook as a page that opens offline and contacts nobody."""

    @pass_context  # type: ignore[untyped-decorator]
    def in_cell(context: Any, source: str) -> str:
        return markdown(source, context.get("cell", {}).get("attachments", {}))

    exporter = HTMLExporter(filters={"markdown2html": in_cell})
    page, _ = exporter.from_notebook_node(notebook, {"metadata": {"name": title}})
    return self_contained(page, own_scripts)


def main(kernel: str, title: str, hashes: str) -> None:
    """Execute the notebook, and report on it. The hashes, between blanks, are those of lgg's own scripts."""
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
    report(notebook=nbformat.writes(notebook) + "\n", html=export(notebook, title, hashes.split()), failure=failure)


if __name__ == "__main__":
    main(*sys.argv[1:])
