import ast
import subprocess
import sys
from importlib.util import resolve_name

# Each may import from itself and from those in later rows. The factories join them, and may import any.
LAYERS = [
    {"__main__"},
    {"cli", "papers", "spark"},
    {"lsp", "training"},
    {"loading"},
    {"documents"},
    {"pas", "reorder"},
    {"nn", "results"},
    {"text"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}


def test_imports_run_one_way(root):
    wrong = set()
    for file in (root / "spacy_ja_pas").rglob("*.py"):
        *package, _ = parts = file.relative_to(root).with_suffix("").parts
        nodes = (node for node in ast.walk(ast.parse(file.read_text("utf-8"))) if isinstance(node, ast.ImportFrom))
        for node in nodes if parts[1] not in ("__init__", "factories") else ():
            top, _, rest = resolve_name("." * node.level + (node.module or ""), ".".join(package)).partition(".")
            target = rest.partition(".")[0]
            if top == "spacy_ja_pas" and target != parts[1] and DEPTH[target] <= DEPTH[parts[1]]:
                wrong.add(("/".join(parts[1:]), target))
    assert wrong == {("training/__main__", "papers")}  # the commands of the `papers` workflow


def test_analysing_a_text_imports_neither_training_nor_the_papers():
    program = """
import sys, spacy
nlp = spacy.blank("ja")
nlp.add_pipe("ja_pas_context"), nlp.add_pipe("ja_reorder_comma")
assert nlp("雨が降る。")._.pas
print(*{name.split(".")[1] for name in sys.modules if name.startswith("spacy_ja_pas.")})
"""
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True, text=True).stdout
    assert set(imported.split()) == {"factories", "nn", "pas", "reorder", "results", "text"}
