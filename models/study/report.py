"""A study's results as Markdown, with its plots beside it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def figure(value: float) -> str:
    return f"{value:.3f}".replace("0.", ".", int(abs(value) < 0.9995))


def beside(ours: float, theirs: str | None) -> str:
    """The paper's figure follows ours, in brackets."""
    return figure(ours) + (f" ({theirs})" if theirs else "")


class Report:
    def __init__(self, folder: Path) -> None:
        self.folder, self.text = folder, ""

    def table(self, title: str, heading: list[str], rows: Iterable[Iterable[Any]]) -> None:
        lines = [heading, ["---"] * len(heading), *rows]
        cells = (" | ".join(figure(c) if isinstance(c, float) else str(c) for c in line) for line in lines)
        self.text += f"### {title}\n\n" + "".join(f"| {line} |\n" for line in cells) + "\n"

    @contextmanager
    def plot(self, name: str, title: str) -> Iterator[Axes]:
        with rc_context(
            {"svg.fonttype": "none", "svg.hashsalt": name, "axes.spines.top": False, "axes.spines.right": False}
        ):
            drawing = Figure((8, 3.8), layout="constrained")
            yield drawing.add_subplot(title=title)
            drawing.savefig(self.folder / f"{name}.svg", metadata={"Date": None, "Creator": None})
        self.text += f"![{title}]({name}.svg)\n\n"
