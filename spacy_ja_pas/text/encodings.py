"""Which encoding a file is in."""

import codecs

from charset_normalizer import from_bytes

NAMES = "UTF-8, UTF-16, CP932 or EUC-JP"


def detect_encoding(content: bytes) -> str | None:
    # Kaomoji and half-width kana look like noise to the detector, so no amount of it rules an encoding out.
    candidates = ["utf_8", "utf_16", "cp932", "euc_jp"]
    match = from_bytes(content, cp_isolation=candidates, threshold=1.0, preemptive_behaviour=False).best()
    return codecs.lookup(match.encoding).name if match is not None else None
