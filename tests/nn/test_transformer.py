import pytest
import spacy
import torch
from transformers import BertConfig, BertJapaneseTokenizer, BertModel, BertTokenizer

from spacy_ja_pas.corpus.convert import convert_own, write_scrambled
from spacy_ja_pas.text.sentences import split_sentences
from spacy_ja_pas.training.loop import train

CHARACTERS = "、。はがをにのでとたしるいて猫魚食べ"


@pytest.fixture(params=["pieces only", "words first"])
def tiny_bert(request, tmp_path):
    folder = tmp_path / "bert"
    folder.mkdir()
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *CHARACTERS, *(f"##{c}" for c in CHARACTERS)]
    (folder / "vocab.txt").write_text("\n".join(pieces), "utf-8")
    if request.param == "words first":
        tokenizer = BertJapaneseTokenizer(str(folder / "vocab.txt"), word_tokenizer_type="sudachi")
    else:
        tokenizer = BertTokenizer.from_pretrained(folder)
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 6, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return folder


@pytest.mark.parametrize(("config", "name"), [("pas", "ja_pas_context"), ("reorder", "ja_reorder_comma")])
def test_trains_saves_and_loads(root, tmp_path, tiny_bert, config, name):
    convert_own(str(root / "assets/sample"), tmp_path, hold_out=True)
    write_scrambled(tmp_path, "dev")
    overrides = {"paths.corpus": str(tmp_path), "training.max_steps": 3}
    train(root / f"configs/{config}.cfg", tmp_path, overrides, encoder=str(tiny_bert))
    nlp = spacy.load(tmp_path / "model")
    before = BertModel.from_pretrained(tiny_bert).encoder.layer
    after = nlp.get_pipe(name).network.encoder.pretrained.module.encoder.layer
    change = [
        (old.output.dense.weight - new.output.dense.weight).abs().max() for old, new in zip(before, after, strict=True)
    ]
    assert change[0] == 0 and 0 < change[-1] < 1e-4  # frozen below, gently tuned above, and never reset

    sentence = [word for s in split_sentences("猫が魚を食べて、" * 100 + "寝た。") for word in s.words]
    encoder = nlp.get_pipe(name).network.encoder
    with torch.inference_mode():
        assert torch.allclose(encoder([sentence, sentence[:5]])[-5:], encoder([sentence[:5]]), atol=1e-4)
