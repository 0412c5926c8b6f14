import pytest

from spacy_ja_pas.documents.encodings import decode, encode_edited
from spacy_ja_pas.documents.problems import InputError
from spacy_ja_pas.text.edits import Edit


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("このWebSocket ServerはNode.jsで動きます。", "euc_jp"),
        ("①雨が降る。", "euc_jis_2004"),
        ("雨が降る。\n", "iso2022_jp"),
        ("ｱﾒが降る。\n", "iso2022_jp_ext"),
        ("最高です(*^▽^*)また買います♪\n" * 100, "cp932"),
        ("ｽﾀｯﾌの対応がｻｲｺｰでした｡", "cp932"),
        ("かしこまりました。", "cp932"),
        ('<meta charset="Shift_JIS">と書く。', "utf-8"),
        ("\ufeff雨", "utf-16-be"),
        ("", "utf-8"),
    ],
    ids=lambda value: value[:12],
)
def test_text_is_read_as_it_was_written(text, codec):
    assert decode(text.encode(codec), None, "a")[0] == text


@pytest.mark.parametrize(
    ("named", "codec"), [("euc_jp", "euc_jis_2004"), ("Shift-JIS", "cp932"), ("utf-16", "utf-16-le")]
)
def test_a_named_encoding_is_read_as_people_use_it(named, codec):
    assert decode("①雨が降る。".encode(codec), named, "a")[0] == "①雨が降る。"


@pytest.mark.parametrize(("codec", "named"), [("utf-8", None), ("cp932", "cp932"), ("iso2022_jp", "iso2022_jp")])
def test_damage_is_placed(codec, named):
    cut = "雨が降る。\n猫が".encode(codec).removesuffix(b"\x1b(B")[:-1]
    with pytest.raises(InputError, match=r"^a:2: .*damaged.*--encoding"):
        decode(cut + "\n犬が走った。\n".encode(codec), named, "a")


@pytest.mark.parametrize(
    "content", ["今天天气很好，我们去公园玩吧。".encode("gbk"), "雨だ。\n".encode("utf-32"), bytes(99)]
)
def test_other_bytes_are_refused(content):
    with pytest.raises(InputError, match="--encoding"):
        decode(content, None, "a")


@pytest.mark.parametrize(("code", "codec"), [(b"\xfb\xfc", "cp932"), (b"\x8f\xec\xbf", "euc_jis_2004")])
def test_a_character_with_two_codes_keeps_its_own_as_it_moves(code, codec):
    character = code.decode(codec)
    assert character.encode(codec) != code
    content = code + "。".encode(codec) + code + "を私は".encode(codec)
    edited = encode_edited(content, codec, [Edit(2, 6, f"私は、{character}を", "reorder", 1, "")])
    assert edited == code + "。私は、".encode(codec) + code + "を".encode(codec)
