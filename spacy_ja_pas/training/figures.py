"""Every figure is the share of right answers among the checks that bear its name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean

Checks = Iterable[tuple[str, bool]]


def shares(checks: Checks) -> dict[str, float]:
    hits: dict[str, list[bool]] = defaultdict(list)
    for name, hit in checks:
        hits[name].append(hit)
    return {name: fmean(values) for name, values in sorted(hits.items())}


def prf_checks(is_said: bool, is_wanted: bool, names: tuple[str, str, str] = ("p", "r", "f")) -> Checks:
    """Precision, recall and F1, from an answer that is given, gold or both. F1 counts it once for each."""
    precision, recall, f1 = names
    return [(name, is_said and is_wanted) for name in (precision, f1) * is_said + (recall, f1) * is_wanted]


def markdown_table(header: list[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Its lines, each as soon as its row is there."""
    yield f"| {' | '.join(header)} |"
    yield "|---" * len(header) + "|"
    yield from (f"| {' | '.join(map(str, row))} |" for row in rows)
