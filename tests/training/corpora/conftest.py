import pytest

_KNP = """# S-ID:memo-1 括弧削除
* 3D
+ 3D
花子 はなこ 花子 名詞 6 人名 5 * 0 * 0 NIL
は は は 助詞 9 副助詞 2 * 0 * 0 NIL
、 、 、 特殊 1 読点 2 * 0 * 0 NIL
* 2P
+ 2P
茶 ちゃ 茶 名詞 6 普通名詞 1 * 0 * 0 NIL
と と と 助詞 9 格助詞 1 * 0 * 0 NIL
* 3D
+ 3D
餅 もち 餅 名詞 6 普通名詞 1 * 0 * 0 NIL
を を を 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D
+ -1D <rel type="ガ" target="花子" sid="memo-1" id="0"/><rel type="ヲ" target="茶" sid="memo-1" id="1"/>\
<rel type="ヲ" mode="AND" target="餅" sid="memo-1" id="2"/>
買った かった 買う 動詞 2 * 0 子音動詞ワ行 12 タ形 10 NIL
。 。 。 特殊 1 句点 1 * 0 * 0 NIL
EOS
# S-ID:memo-2 括弧始:（ 括弧終:） 括弧位置:2
* -1D
+ -1D
姉 あね 姉 名詞 6 普通名詞 1 * 0 * 0 NIL
EOS
# S-ID:memo-3
* 1D
+ 1D <rel type="=" target="花子" sid="memo-1" id="0"/>
花子 はなこ 花子 名詞 6 人名 5 * 0 * 0 NIL
は は は 助詞 9 副助詞 2 * 0 * 0 NIL
* 2D
+ 2D <rel type="ガ" target="花子" sid="memo-3" id="0"/>
帰って かえって 帰る 動詞 2 * 0 子音動詞ラ行 10 タ系連用テ形 14 NIL
、 、 、 特殊 1 読点 2 * 0 * 0 NIL
* -1D
+ -1D <rel type="ガ" target="花子" sid="memo-3" id="0"/><rel type="ニ" target="著者"/>
話した はなした 話す 動詞 2 * 0 子音動詞サ行 5 タ形 10 NIL
。 。 。 特殊 1 句点 1 * 0 * 0 NIL
EOS
"""


@pytest.fixture
def knp():
    """A document written for these tests."""
    return _KNP
