"""The rules' ids, by which settings and comments name them, with what each one finds."""

RULES = {
    "far-modifier": "A much longer phrase stands between a short adverb and its predicate.",
    "far-argument": "A much longer phrase stands between a short argument and its predicate.",
    "nested-subject": "A subject is followed at once by the subject of an inner clause.",
    "ambiguous-modifier": "A phrase reads with either of two heads.",
    "topic-first": "The topic comes late.",
    "adverb-near-verb": "An adverb could stand nearer its predicate.",
    "usual-order": "Another order is more usual.",
    "long-run": "A long stretch has no comma.",
    "clause-comma": "A clause runs into the next.",
    "missing-comma": "Without a comma, a phrase seems to belong to the wrong word.",
    "opening-comma": "An opening conjunction or adverb runs into the sentence.",
    "extra-comma": "Phrase after phrase has a comma.",
    "stray-comma": "A comma parts a phrase from its predicate.",
    "usual-comma": "Other commas are more usual.",
}
