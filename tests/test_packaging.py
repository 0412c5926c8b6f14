import os
import shutil
import subprocess
import sys

import spacy

EXAMPLE = """
import socket, spacy
socket.socket.connect = None
{load}
import spacy_ja_pas
assert spacy_ja_pas.__file__.startswith({site!r}), spacy_ja_pas.__file__
ate = nlp("太郎はパンを買った。家で食べた。")._.pas[-1]
assert (ate.get("ガ").text, ate.get("ヲ").text) == ("太郎", "パン")
assert nlp("雨だ。")._.refined_text == "雨だ。"
"""


def python(*arguments, cwd, site=""):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(site)},
        capture_output=True,
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode()


def test_a_wheel_and_a_spacy_package_run_outside_the_checkout(root, tmp_path, nlp):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(root / "spacy_ja_pas", source / "spacy_ja_pas")
    for name in ("pyproject.toml", "setup.cfg", "README.md", "LICENSE"):
        shutil.copy(root / name, source)
    install = ("-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--target", site)
    python(*install, source, cwd=tmp_path)
    load = 'nlp = spacy.blank("ja"); nlp.add_pipe("ja_pas_context"); nlp.add_pipe("ja_reorder_comma")'
    python("-c", EXAMPLE.format(load=load, site=str(site)), cwd=tmp_path, site=site)

    nlp.to_disk(tmp_path / "pipeline")
    python("-m", "spacy", "package", "pipeline", ".", "--name", "own", "--build", "none", cwd=tmp_path, site=site)
    (package,) = tmp_path.glob("ja_own-*")
    assert any("spacy" in r and "pas" in r for r in spacy.util.load_meta(package / "meta.json")["requirements"])
    python(*install, package, cwd=tmp_path)
    python("-c", EXAMPLE.format(load='nlp = spacy.load("ja_own")', site=str(site)), cwd=tmp_path, site=site)
