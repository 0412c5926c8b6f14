"""The public corpora: where they come from and how their archives are laid out."""

import gzip
import io
import shutil
import tarfile
import zlib
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from ...documents.atomic import replacing
from .knp import CorpusError

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Corpus:
    name: str
    repository: str
    commit: str
    split_folder: str = "id"
    owner: str = "ku-nlp"
    knp_folder: str = "knp"
    dev_name: str = "dev"

    def archive_in(self, folder: Path) -> Path:
        return folder / f"{self.repository}.tar.gz"


CORPORA = (
    Corpus("kwdlc", "KWDLC", "c6ae49d29eca4e1134c6676d682adf5ed6a25f5a", "id/split_for_pas"),
    Corpus("wac", "WikipediaAnnotatedCorpus", "7d87af5ebb4ddb5aca5b6b99f00d66cfa239c570"),
    Corpus(
        "jcre3",
        "J-CRe3",
        "c3b0394eae86469adebe78b53749c05542803fa2",
        owner="riken-grp",
        knp_folder="textual_annotations",
        dev_name="valid",
    ),
)


def fetch(corpus: Corpus, folder: Path, origin: str = "https://github.com") -> None:
    """Download the archive unless it is there. It takes its name only once it has been read through."""
    archive = corpus.archive_in(folder)
    if archive.exists():
        return
    url = f"{origin}/{corpus.owner}/{corpus.repository}/archive/{corpus.commit}.tar.gz"
    try:
        with replacing(archive) as partial:
            with urlopen(url, timeout=60) as response, partial.open("wb") as file:
                shutil.copyfileobj(response, file)
            read_archive(corpus, partial)
    except (OSError, HTTPException, CorpusError) as error:
        raise CorpusError(f"cannot download {url}: {error}\nSave that file as {archive} and run again.") from error


def read_archive(corpus: Corpus, archive: Path) -> dict[str, dict[str, bytes]]:
    """For each split, the KNP files by name."""
    root = f"{corpus.repository}-{corpus.commit}"
    wanted = f"{root}/{corpus.knp_folder}/", f"{root}/id/"
    files = {}
    try:
        # Unpacked whole, since tarfile stops short of gzip's checksum.
        with tarfile.open(fileobj=io.BytesIO(gzip.decompress(archive.read_bytes()))) as members:
            for member in members:
                if member.name.startswith(wanted) and (file := members.extractfile(member)):
                    files[member.name] = file.read()
    except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
        raise CorpusError(f"{archive} is damaged ({error}); delete it to download it again") from error
    documents = {Path(name).stem: name for name in files if name.endswith(".knp")}
    splits = {}
    for split in SPLITS:
        listing = files.get(f"{root}/{corpus.split_folder}/{corpus.dev_name if split == 'dev' else split}.id")
        if listing is None:
            raise CorpusError(f"{archive} is not {corpus.repository} at commit {corpus.commit}")
        names = [documents[key] for key in listing.decode().split() if key in documents]
        splits[split] = {name: files[name] for name in names}
    return splits
