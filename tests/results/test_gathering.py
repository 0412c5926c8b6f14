from io import StringIO

from hypothesis import given
from hypothesis import strategies as st

from spacy_ja_pas.results.entities import Link, entity_dicts
from spacy_ja_pas.results.gathering import EntityGatherer


@given(st.dictionaries(st.integers(0, 60), st.integers(1, 5) | st.integers(1, 60), max_size=20))
def test_entities_are_the_same_as_from_all_links_at_once(distances):
    links = [Link((at, "猫\n"), (at - back, "猫\n"), f"{at}番") for at, back in sorted(distances.items())]
    gatherer = EntityGatherer(StringIO())
    gatherer.add(links[:3])
    gatherer.add(links[3:])
    assert list(gatherer) == entity_dicts(links)
