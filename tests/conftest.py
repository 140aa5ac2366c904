import logging
import os
import signal
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import Phase, settings

import mmddp
from mmddp.cli import main
from tests.support import tiny_config

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, phases=[Phase.generate]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_store(tmp_path_factory):
    os.environ["MMDDP_STORE"] = str(tmp_path_factory.mktemp("store"))


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora. A test that has it may also download RoBERTa."""
    folder = os.environ.get("MMDDP_DATA")
    if not (folder and Path(folder).is_dir()):
        pytest.skip("MMDDP_DATA does not name a folder of corpora")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A finished run on the demo corpus, with all modalities and tiny encoders."""
    output = tmp_path_factory.mktemp("trained") / "run"
    return mmddp.train(tiny_config(f"output={output}", "trainer.max_epochs=2"))


@pytest.fixture
def serve():
    """Serve a folder on loopback, and give its URL."""
    servers = []

    def start(folder):
        server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command in this process. Any exception but an exit fails the test."""
    log = logging.getLogger("mmddp")
    for name in ("handlers", "propagate", "level"):
        monkeypatch.setattr(log, name, getattr(log, name))
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["mmddp", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        message = stop.value.code if isinstance(stop.value.code, str) else ""
        return SimpleNamespace(ok=not stop.value.code, out=out, err=err + message)

    return run
