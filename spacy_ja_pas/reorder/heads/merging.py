"""Write `Token.head` and `Token.dep_`, keeping what is good in a parse that the host has already made."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy
from spacy.attrs import DEP, HEAD, IDX, LENGTH
from spacy.tokens import Doc

from ..parse import Parse
from .token_tree import TokenTree, token_tree

# Chosen on UD Japanese GSD dev: below this, the host's arc between two bunsetsu is as often right as ours.
_SURE_ENOUGH_TO_OVERRULE = 0.7
_FUNCTIONAL = {"fixed", "aux", "case", "mark", "cop", "punct", "compound"}


def write_heads(doc: Doc, sentences: Sequence[Parse]) -> None:
    if not len(doc):
        return
    strings = doc.vocab.strings
    starts, lengths, offsets, label_keys = doc.to_array([IDX, LENGTH, HEAD, DEP]).T
    ends, host_offsets = (starts + lengths).tolist(), offsets.astype(numpy.int64).tolist()
    is_parsed = doc.has_annotation("DEP", require_complete=True)
    # Whitespace between two sentences goes with the first.
    firsts = [0, *(bisect_left(ends, parse.draft.sentence.start + 1) for parse in sentences[1:]), len(doc)]
    heads, labels = [0] * len(doc), ["ROOT"] + ["dep"] * (len(doc) - 1)
    for parse, (first, last) in zip(sentences, pairwise(firsts), strict=False):
        if first == last:
            continue
        tree = token_tree(parse, ends[first:last])
        if is_parsed:
            host_heads = [token + offset for token, offset in enumerate(host_offsets[first:last])]
            tree = _merged(tree, host_heads, [strings[key] for key in label_keys[first:last].tolist()])
        heads[first:last], labels[first:last] = [first + head for head in tree.heads], tree.labels
    keys = {label: strings.add(label) for label in set(labels)}
    columns: Any = numpy.empty((len(doc), 2), numpy.uint64)
    columns[:, 0] = (numpy.array(heads) - numpy.arange(len(doc))).astype(numpy.uint64)
    columns[:, 1] = [keys[label] for label in labels]
    # Assigning to Token.head is quadratic and passes through invalid trees.
    doc.from_array([HEAD, DEP], columns)


def _merged(own: TokenTree, host_heads: list[int], host_labels: list[str]) -> TokenTree:
    """The host's arcs, except those that leave the sentence and those between bunsetsu that we surely know better."""
    size = len(host_heads)
    host_roots = [token for token, head in enumerate(host_heads) if head == token and host_labels[token] == "ROOT"]
    own_root = own.labels.index("ROOT")
    # The host may put the root before ours (できる in ことができる), but not in a sentence that it cut too early.
    root = next((token for token in reversed(host_roots) if _descends(own_root, token, host_heads)), own_root)
    heads, labels = list(host_heads), list(host_labels)
    for token, head in enumerate(host_heads):
        if token == root:
            heads[token], labels[token] = token, "ROOT"
        elif head == token or not 0 <= head < size:
            heads[token], labels[token] = own.heads[token], own.labels[token]
    if not _is_tree(heads, root):
        return own

    def exits(tokens: range) -> list[int]:
        return [t for t in tokens if labels[t] != "punct" and (heads[t] == t or heads[t] not in tokens)]

    for group in own.groups[:-1]:
        if group.chance < _SURE_ENOUGH_TO_OVERRULE:
            continue
        target = own.groups[group.head_group].tokens
        leaving, entries = exits(group.tokens), exits(target)
        if len(leaving) != 1 or not entries:
            continue
        token, head = leaving[0], entries[-1]
        while labels[head] in _FUNCTIONAL:
            head = heads[head]
        if (
            labels[token] not in _FUNCTIONAL
            and heads[token] not in (*target, head)
            and not _descends(head, token, heads)
        ):
            heads[token], labels[token] = head, group.label
    return TokenTree(heads, labels, own.groups)


def _descends(token: int, ancestor: int, heads: list[int]) -> bool:
    for _ in heads:
        if token == ancestor or not 0 <= heads[token] < len(heads) or heads[token] == token:
            break
        token = heads[token]
    return token == ancestor


def _is_tree(heads: list[int], root: int) -> bool:
    ancestors = numpy.array(heads)
    for _ in range(len(heads).bit_length()):
        ancestors = ancestors[ancestors]
    return bool((ancestors == root).all())
