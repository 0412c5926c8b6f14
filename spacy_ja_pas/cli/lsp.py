"""`ja-pas lsp`."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout

import torch

from ..lsp.analysis import Analyst
from ..lsp.server import Server
from .messages import Problems


def run(options: Namespace, problems: Problems) -> bool:
    """Whether the editor left without asking it to shut down, for which the protocol wants status 1."""
    torch.set_num_threads(1)  # a paragraph is too little to share, and the editor needs a core
    server = Server(Analyst(options.model, {"mode": options.mode, "min_score": options.min_score}))
    # Whatever a library prints would corrupt the messages.
    with open(sys.stdout.fileno(), "wb", closefd=False) as out, redirect_stdout(sys.stderr):
        server.start_io(stdout=out)
    return not server.is_shut_down
