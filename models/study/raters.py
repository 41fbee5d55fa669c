"""What the experts' own marks show: how far they agree, how errors go with proficiency, and the kinds of error."""

from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score

from marks import MISPRONOUNCED, Evidence

from .report import Report, beside


def write_raters(report: Report, evidence: Evidence) -> None:
    words = evidence.words.explode("phones")
    phones = pd.DataFrame(words.phones.tolist()).assign(speaker=words.speaker.to_numpy(), total=words.total.to_numpy())
    marked = phones[phones.marks.map(len) == phones.marks.map(len).max()]
    wrong = pd.DataFrame(np.array(marked.marks.tolist()) < MISPRONOUNCED)
    counts = wrong.groupby(marked.speaker.to_numpy()).sum()
    pairs = list(combinations(wrong.columns, 2))
    speakers = phones.assign(wrong=phones.rating < MISPRONOUNCED).groupby("speaker")[["wrong", "total"]].mean()
    rows = [
        ["a speaker's share of errors against their mean score, r", beside(speakers.wrong.corr(speakers.total), "-.57")]
    ]
    if pairs:
        rows[:0] = [
            [
                "two experts on a phone, kappa",
                beside(float(np.mean([cohen_kappa_score(wrong[a], wrong[b]) for a, b in pairs])), ".52"),
            ],
            ["the same verdict", beside(float(np.mean([(wrong[a] == wrong[b]).mean() for a, b in pairs])), ".92")],
            [
                "their counts of a speaker's errors, r",
                beside(float(np.mean([counts[a].corr(counts[b]) for a, b in pairs])), ".9"),
            ],
        ]
    report.table("The experts, on all phones of the training split", ["", "value"], rows)


def write_error_kinds(report: Report, evidence: Evidence) -> None:
    read = evidence.words[~evidence.words.omitted]
    counts = read.errorTypes.explode().value_counts().drop("", errors="ignore").to_dict() | {
        "insertion": read.inserted.sum()
    }
    theirs = {"substitution": ".299", "deletion": ".149", "insertion": ".110", "distortion": ".442"}
    shares = [beside(counts.get(kind, 0) / sum(counts.values()), share) for kind, share in theirs.items()]
    report.table("Table 3: kinds of error, as the shipped model names them for test speakers", list(theirs), [shares])
