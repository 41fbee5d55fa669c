"""Runs the parts of the study, each into a Markdown file of its own. Usage: python -m study OUT PART..."""

import sys
from collections.abc import Callable
from pathlib import Path

from marks import read_evidence

from .raters import write_error_kinds, write_raters
from .report import Report
from .yang import Experiments
from .yang_tables import write_subsets, write_yang
from .yoon import fit_scorers
from .yoon_tables import write_artificial, write_learners


def _experiments(out: Path) -> Experiments:
    return Experiments(
        read_evidence(out / "evidence", "train", "dev"), read_evidence(out / "evidence", "test"), out / "cache"
    )


def _yang(report: Report) -> None:
    experiments = _experiments(report.folder)
    write_raters(report, experiments.training)
    write_yang(report, experiments)


def _subsets(report: Report) -> None:
    write_subsets(report, _experiments(report.folder))


def _yoon(report: Report) -> None:
    names = ("nativeTrain", "nativeDev", "nativeTest", "dev", "test")
    natives, other_natives, test_natives, learners, test = (
        read_evidence(report.folder / "evidence", name) for name in names
    )
    print("Fitting the landmark SVMs", file=sys.stderr)
    scorers = fit_scorers(natives, other_natives)
    write_error_kinds(report, test)
    write_learners(report, scorers, learners, test)
    if not test_natives.phones.empty:
        write_artificial(report, scorers, other_natives, test_natives)


PARTS: dict[str, Callable[[Report], None]] = {"yang": _yang, "subsets": _subsets, "yoon": _yoon}

if __name__ == "__main__":
    for part in sys.argv[2:]:
        results = Report(Path(sys.argv[1]))
        PARTS[part](results)
        (results.folder / f"{part}.md").write_text(results.text, encoding="utf-8")
        print(results.text, flush=True)
