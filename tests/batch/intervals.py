"""Checks every mean and interval of a batch's report against SciPy's, on its runs.csv."""

import csv
import sys
from html.parser import HTMLParser
from pathlib import Path

from numpy.testing import assert_allclose
from scipy import stats

folder = Path(sys.argv[1])
rows = list(csv.DictReader((folder / "runs.csv").open()))
cells = []


class Report(HTMLParser):
    def handle_starttag(self, tag, attributes):
        if "data-low" in dict(attributes):
            cells.append(dict(attributes))


def values(plan, column):
    return {row["seed"]: float(row[column]) for row in rows if row["plan"] == plan and row[column]}


def expected(of, column):
    if " - " in of:
        own, other = (values(plan, column) for plan in of.split(" - "))
        sample = [own[seed] - other[seed] for seed in own if seed in other]
    else:
        sample = list(values(of, column).values())
    mean = sum(sample) / len(sample)
    if column.startswith(("success", "found:")) and " - " not in of:
        test = stats.binomtest(int(sum(sample)), len(sample))
        return [mean, *test.proportion_ci(method="wilson")]
    if len(set(sample)) == 1:
        return [mean, mean, mean]
    return [mean, *stats.ttest_1samp(sample, 0).confidence_interval()]


Report().feed((folder / "report.html").read_text())
assert len(cells) >= 21, f"the report has only {len(cells)} intervals"
for cell in cells:
    found = [float(cell[f"data-{part}"]) for part in ("mean", "low", "high")]
    wanted = expected(cell["data-of"], cell["data-column"])
    assert_allclose(found, wanted, rtol=1e-6, atol=1e-6, err_msg=str(cell))
