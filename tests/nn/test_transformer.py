import pytest
import spacy
import torch
from safetensors.torch import load_file
from transformers import BertModel

from spacy_ja_pas.nn.layers import on_device
from spacy_ja_pas.text.sentences import split_sentences
from spacy_ja_pas.training.loop import train
from spacy_ja_pas.training.recipes import training_config


@pytest.fixture(params=[False, True], ids=["pieces only", "words first"])
def tiny_bert(request, make_bert):
    return make_bert(words_first=request.param)


@pytest.mark.parametrize(("config", "name"), [("pas", "ja_pas_context"), ("reorder", "ja_reorder_comma")])
def test_trains_saves_and_loads(root, corpus, tmp_path, tiny_bert, config, name):
    overrides = {"training.max_steps": 3}
    train(
        training_config(root / f"configs/{config}.cfg", corpus, overrides=overrides, encoder=str(tiny_bert)), tmp_path
    )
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
        both, alone = (
            encoder(*on_device(encoder.prepare(s), "cpu")) for s in ([sentence, sentence[:5]], [sentence[:5]])
        )
    assert torch.allclose(both[-5:], alone, atol=1e-2)


def test_a_pipeline_holds_the_adapters_and_not_the_base(root, corpus, tmp_path, make_bert):
    train(training_config(root / "configs/pas_teacher.cfg", corpus, steps=3, encoder=str(make_bert())), tmp_path)
    saved = load_file(tmp_path / "model/ja_pas_context/model.safetensors")
    pretrained = [name for name in saved if ".pretrained." in name]
    assert pretrained and all(".lora_" in name for name in pretrained)
    loaded = spacy.load(tmp_path / "model").get_pipe("ja_pas_context").network.state_dict()
    assert all(loaded[name].equal(saved[name]) and saved[name].any() for name in pretrained)


def test_a_transformer_that_cannot_be_had_is_explained(tmp_path):
    with pytest.raises(OSError, match="downloaded from Hugging Face at first use"):
        spacy.blank("ja").add_pipe("ja_pas_context_trf", config={"model": {"encoder": {"name": str(tmp_path)}}})
