from spacy.tokens import Doc


def test_a_sure_head_overrules_the_hosts_and_the_rest_of_its_parse_stays(pipeline):
    nlp = pipeline("ja_reorder_comma")
    words = ["赤い", "魚", "を", "猫", "が", "食べ", "た", "。"]
    labels = ["amod", "obj", "case", "nsubj", "case", "ROOT", "aux", "punct"]
    host = Doc(nlp.vocab, words, [False] * 8, heads=[1, 3, 1, 5, 3, 5, 5, 6], deps=labels)  # 魚を on 猫 is wrong
    doc = nlp(host)
    assert [token.head.i for token in doc] == [1, 5, 1, 5, 3, 5, 5, 6]
    assert [token.dep_ for token in doc] == labels
