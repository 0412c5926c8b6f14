"""`ja-pas analyze`."""

from argparse import Namespace

from ..documents.records import read_records
from .formats import load_format
from .messages import Problems
from .running import Job, context_settings, layout_of, print_all


def run(options: Namespace, problems: Problems) -> None:
    components = {"ja_pas_context": {**context_settings(options), "min_score": options.min_score}}
    if options.format == "knp":
        components["ja_reorder_comma"] = {"mode": "commas", "set_heads": True}
    records = read_records(options.files, layout_of(options), problems.report)
    print_all(records, Job(load_format(options.format), options.model, components), options.jobs, problems)
