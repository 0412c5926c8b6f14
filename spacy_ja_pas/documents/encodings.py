"""Turn bytes into text, and an edited text back into the same bytes."""

import codecs
import re
from collections.abc import Sequence

from chardetng_py import EncodingDetector

from ..text.edits import Edit, replaced
from .problems import InputError

BOM = "\ufeff"
SAMPLE_BYTES = 1 << 18
# An error handler that leaves a surrogate for `require_text` to find, so that one bad line spoils no other.
MARK_ERRORS = "spacy_ja_pas.mark"
codecs.register_error(MARK_ERRORS, lambda error: ("\udcff", error.end))

# What files of these names hold in practice: ① and half-width kana too.
_SUPERSETS = {"shift_jis": "cp932", "euc_jp": "euc_jis_2004", "iso2022_jp": "iso2022_jp_ext"}
_DETECTED = {name: _SUPERSETS[codecs.lookup(name).name] for name in ("Shift_JIS", "EUC-JP", "ISO-2022-JP")}
# These leave the BOM in the text, so that writing it back gives the same bytes.
_BY_BOM = {BOM.encode(codec): codec for codec in ("utf-8", "utf-16-le", "utf-16-be")}
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_UNDECODED = re.compile("[\ud800-\udfff]|\x1b\\$[B@(]")  # the second is ISO-2022-JP's shift into kanji
_ONLY_HALF_WIDTH_KANA = re.compile("(?=[^｡-ﾟ]*+[｡-ﾟ])[^ぁ-ん]*+")  # what other encodings look like in CP932


def choose_codec(content: bytes, encoding: str | None, name: str) -> str:
    """The codec for a file that starts with these bytes: its BOM's, the one named, or the detector's."""
    sample = content[:SAMPLE_BYTES]
    codec = _BY_BOM.get(sample[:2]) or _BY_BOM.get(sample[:3]) or codecs.lookup(encoding or _detected(sample)).name
    codec = {**_SUPERSETS, "utf-16": "utf-16-le", "utf-8-sig": "utf-8"}.get(codec, codec)
    text = sample.decode(codec, "replace")
    if len(_CONTROL.findall(text)) > 4 + len(text) // 20:
        raise InputError(f"{name}: binary, or text in another encoding; save it as UTF-8, or give --encoding")
    return codec


def _detected(sample: bytes) -> str:
    detector = EncodingDetector()
    detector.feed(sample, last=False)
    codec = _DETECTED.get(detector.guess(tld=b"jp", allow_utf8=True), "utf-8")
    # It answers Shift_JIS when nothing fits. Read as UTF-8, such a file has its bad lines refused, not garbled.
    text = codecs.getincrementaldecoder(codec)(MARK_ERRORS).decode(sample)
    return "utf-8" if _UNDECODED.search(text) or _ONLY_HALF_WIDTH_KANA.fullmatch(text) else codec


def decode(content: bytes, encoding: str | None, name: str) -> tuple[str, str]:
    """The text, with any BOM, and its codec."""
    codec = choose_codec(content, encoding, name)
    return require_text(content.decode(codec, MARK_ERRORS), name), codec


def require_text(text: str, name: str, first_line: int = 1) -> str:
    if undecoded := _UNDECODED.search(text):
        line = first_line + text.count("\n", 0, undecoded.start())
        raise InputError(
            f"{name}:{line}: holds bytes that do not decode; mend the cut or damaged character or, "
            "if the file is in another encoding, save it as UTF-8 or give --encoding"
        )
    return text


def encode_edited(content: bytes, codec: str, edits: Sequence[Edit]) -> bytes:
    """`content` with these edits of its text, any BOM included."""
    text = content.decode(codec)
    wanted = replaced(text, edits)
    if text.encode(codec) != content:
        spliced = _in_own_codes(content, codec, text, edits)
        if spliced.decode(codec, "replace") == wanted:  # not so in an encoding with shift states
            return spliced
    return wanted.encode(codec)


def _in_own_codes(content: bytes, codec: str, text: str, edits: Sequence[Edit]) -> bytes:
    """CP932 and EUC-JP have characters with two codes, such as 髙; each keeps the one that the file gave it."""
    decoder = codecs.getincrementaldecoder(codec)()
    starts = [0]
    for at in range(len(content)):
        starts += [at + 1] * len(decoder.decode(content[at : at + 1]))
    spliced = []
    for edit in edits:
        codes = {text[at]: content[starts[at] : starts[at + 1]] for at in range(edit.start, edit.end)}
        replacement = b"".join(codes.get(c) or c.encode(codec, "replace") for c in edit.replacement)
        spliced.append((starts[edit.start], starts[edit.end], replacement))
    return replaced(content, spliced)
