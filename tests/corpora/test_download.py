import pytest

from mmddp import InputError, fetch
from mmddp.corpora.catalogue import CORPORA, Corpus
from mmddp.corpora.download import blob_id


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A published corpus of one file, whose checksum is `git hash-object` of it."""
    files = {"a.json": "ce013625030ba8dba906f756967f9e9ca394464a"}
    monkeypatch.setitem(CORPORA, "toy", Corpus("owner/toy", "0" * 40, "data", files, "CC0"))
    (tmp_path / "site").mkdir()
    (tmp_path / "site/a.json").write_bytes(b"hello\n")
    return tmp_path / "site/a.json"


def test_a_file_is_fetched_once(toy, serve, tmp_path):
    url = serve(toy.parent)
    fetch("toy", tmp_path / "to", url)
    toy.unlink()
    assert (fetch("toy", tmp_path / "to", url) / "a.json").read_bytes() == b"hello\n"


@pytest.mark.parametrize(("content", "message"), [(b"changed", "has checksum"), (None, "404")])
def test_a_bad_download_saves_nothing(toy, serve, tmp_path, content, message):
    toy.write_bytes(content) if content else toy.unlink()
    with pytest.raises(InputError, match=message):
        fetch("toy", tmp_path / "to", serve(toy.parent))
    assert not list(tmp_path.glob("to/*"))


def test_an_edited_file_is_not_overwritten(toy, serve, tmp_path):
    (tmp_path / "a.json").write_text("mine")
    with pytest.raises(InputError, match="differs from the published file"):
        fetch("toy", tmp_path, serve(toy.parent))
    assert (tmp_path / "a.json").read_text() == "mine"


@pytest.mark.parametrize("name", ["stac", "msdc", "moddp"])
def test_the_command_accepts_the_published_files(data, serve, cli, tmp_path, name):
    assert cli("fetch", name, "--to", tmp_path, "--mirror", serve(data / name)).ok
    assert {path.name for path in tmp_path.iterdir()} == set(CORPORA[name].files)


@pytest.mark.parametrize("file", ["dev.json", "test.json"])
def test_molweni_checksums(data, file):
    assert blob_id((data / "molweni" / file).read_bytes()) == CORPORA["molweni"].files[file]
