"""Lay bunsetsu trees onto the host's tokens, with Universal Dependencies labels."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ...text.words import Word, head_word
from ..draft import Comma
from ..parse import Parse
from ..parser import Trait

# A token has one of these if and only if its head is in its own bunsetsu.
INNER_LABELS = {"punct", "nummod", "compound", "mark", "case", "cop", "aux", "dep"}
_BY_PARTICLE = {"が": "nsubj", "は": "nsubj", "も": "nsubj", "を": "obj"}
_BY_PART_OF_SPEECH = {"接続詞": "cc", "副詞": "advmod", "連体詞": "det", "感動詞": "discourse", "補助記号": "discourse"}


class Group(NamedTuple):
    """The tokens of one bunsetsu."""

    tokens: range
    head_group: int  # -1 for the sentence's last
    chance: float
    label: str


class TokenTree(NamedTuple):
    """Token indices count from the sentence's first token. The root is its own head."""

    heads: list[int]
    labels: list[str]
    groups: list[Group]


def token_tree(parse: Parse, token_ends: Sequence[int]) -> TokenTree:
    """`token_ends` are character offsets. A token belongs to the bunsetsu and the word that hold its last character."""
    draft = parse.draft
    word_of = [bisect_left(draft.starts, end, 1) - 1 for end in token_ends]
    edges = [*(bisect_left(word_of, first) for first, _ in parse.bounds), len(word_of)]
    members = {bunsetsu: range(*edge) for bunsetsu, edge in enumerate(pairwise(edges)) if edge[0] < edge[1]}
    word_ends = [end - (comma is Comma.PINNED) for end, comma in zip(draft.ends, draft.commas, strict=True)]
    present = list(members)
    tree = TokenTree([], [], [])
    centres = []
    for bunsetsu, tokens in members.items():
        centre_at = parse.bounds[bunsetsu][0] + head_word(parse.words(bunsetsu))
        centre_word, centre = (
            draft.words[centre_at],
            bisect_left(token_ends, word_ends[centre_at], tokens[0], tokens[-1]),
        )
        centres.append(centre)
        for token in tokens:
            word = word_of[token]
            is_word = token != centre and draft.starts[word] < token_ends[token] <= word_ends[word]
            tree.heads.append(centre)
            tree.labels.append(_inner_label(draft.words[word], centre_word, token < centre) if is_word else "punct")
        is_last = bunsetsu == present[-1]
        head_group = -1 if is_last else bisect_left(present, parse.heads[bunsetsu], 0, len(present) - 1)
        label = "ROOT" if is_last else _outer_label(parse, bunsetsu, centre_word)
        tree.groups.append(Group(tokens, head_group, parse.head_chances[bunsetsu], label))
    for centre, group in zip(centres, tree.groups, strict=True):
        tree.heads[centre], tree.labels[centre] = centres[group.head_group], group.label
    return tree


def _inner_label(word: Word, centre: Word, precedes: bool) -> str:
    if word.is_symbol:
        return "punct"
    if precedes:
        return "nummod" if word.tag == "名詞-数詞" else "compound"
    if word.pos == "助詞":
        return "mark" if word.tag in ("助詞-接続助詞", "助詞-準体助詞", "助詞-終助詞") else "case"
    if word.pos == "助動詞" and word.norm in ("だ", "です") and centre.pos in ("名詞", "代名詞", "接尾辞"):
        return "cop"
    return "aux" if word.form else "dep"


def _outer_label(parse: Parse, at: int, centre: Word) -> str:
    traits, words = parse.traits[at], parse.words(at)
    last = words[-1]
    if centre.pos in _BY_PART_OF_SPEECH:
        return _BY_PART_OF_SPEECH[centre.pos]
    if traits[Trait.VERBAL] > 0.5:
        return "acl" if traits[Trait.ADNOMINAL] > 0.5 else "advcl"
    if max(traits[Trait.ADNOMINAL], traits[Trait.FIXED]) > 0.5 or last.text == "の":
        return "nmod"
    follows_particle = len(words) > 1 and words[-2].pos == "助詞"
    return "obl" if follows_particle and last.text in "はも" else _BY_PARTICLE.get(last.text, "obl")
