"""system=prompt, against a chat server on loopback."""

import io
import json
import re
import threading
from base64 import b64decode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.io import wavfile

import mmddp
from mmddp import InputError, Link
from mmddp.dialogue import RELATIONS
from mmddp.features.windows import Window
from mmddp.systems.prompt.wording import read_answer
from tests.support import CORPUS, chat

KEY = "sk-not-a-real-key"


def attach_to_previous(request):
    question = json.dumps(request["messages"][-1])
    first, last = map(int, re.search(r"utterances (\d+) to (\d+)", question).groups())
    return "\n".join(f"{n} attaches to {n - 1}: Comment" for n in range(max(first, 2), last + 1))


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"key": self.headers["Authorization"]})
        status, body = 200, {"choices": [{"message": {"content": self.server.answer(request)}}]}
        if self.server.faults:
            status, body = self.server.faults.pop(0)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        server.requests, server.faults, server.answer = [], [], attach_to_previous
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("MMDDP_ENDPOINT", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("MMDDP_API_KEY", KEY)
        monkeypatch.setenv("MMDDP_STORE", str(tmp_path / "store"))
        yield server
        server.shutdown()


@pytest.fixture
def train(tmp_path):
    settings = ["system=prompt", "prompt.model=m", "modalities=text", "data.test=null"]
    places = [f"data.root={CORPUS}", f"output={tmp_path / 'run'}"]
    return lambda *overrides: mmddp.train("draddp", [*settings, *places, *overrides])


def test_a_run_scores_the_answers_and_keeps_no_secret(server, train, tmp_path):
    dev = train().metrics["dev"]
    assert dev["link_rel"] == dev["attach_to_previous"]["link_rel"]
    assert {request["key"] for request in server.requests} == {f"Bearer {KEY}"}
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert KEY.encode() not in written and b"127.0.0.1" not in written


def test_nothing_is_sent_unless_an_endpoint_is_named(server, train, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
    monkeypatch.delenv("MMDDP_ENDPOINT")
    with pytest.raises(InputError, match="MMDDP_ENDPOINT"):
        train()
    assert not server.requests and not (tmp_path / "run").exists()


def test_another_service_s_key_is_not_sent(server, train, monkeypatch):
    monkeypatch.delenv("MMDDP_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    train()
    assert {request["key"] for request in server.requests} == {"Bearer none"}


def test_long_dialogues_are_asked_in_windows_and_only_once(server, train):
    parser, long = mmddp.Parser.load(train().folder), chat(100)
    server.requests.clear()
    assert [parser.parse([long])[0].links for _ in range(2)] == [long.links] * 2
    assert len(server.requests) == 4


def test_shots_are_valid_answers_from_train(server, train):
    train("prompt.shots=2")
    _, *shots, _ = (message["content"] for message in server.requests[0]["messages"])
    gold = {d.utterances[0].text: d for d in mmddp.read(CORPUS / "train.jsonl")}
    assert len(shots) == 4
    for question, answer in zip(shots[::2], shots[1::2], strict=True):
        dialogue = gold[question.splitlines()[0].partition(": ")[2]]
        units = range(len(dialogue.utterances))
        links, faults = read_answer(answer, Window(0, units, units), RELATIONS, 15)
        assert not faults and links == [k for k in dialogue.links if k.parent < k.child]


def test_a_busy_server_is_asked_again(server, train):
    server.faults += [(429, {}), (503, {})]
    assert train("prompt.concurrency=1").metrics["invalid_answers"] == {"dev": 0}
    assert server.requests[0] == server.requests[1] == server.requests[2] != server.requests[3]


@pytest.mark.parametrize("fault", [(401, {"error": f"bad {KEY}"}), (200, {}), (200, [1])])
def test_a_failure_is_named_without_the_key_and_the_run_goes_on_later(server, train, fault):
    server.faults.append(fault)
    with pytest.raises(InputError, match="the server at MMDDP_ENDPOINT") as error:
        train("prompt.concurrency=1")
    assert KEY not in str(error.value)
    assert train("prompt.concurrency=1").metrics["dev"]["link"]["f1"] > 0


def test_invalid_answers_are_counted(server, train):
    server.answer = lambda request: "I would rather not."
    dev = mmddp.read(CORPUS / "dev.jsonl")
    assert train().metrics["invalid_answers"]["dev"] == sum(len(d.utterances) - 1 for d in dev)


def test_sound_and_frames_are_attached(server, train):
    train("modalities=text,audio,video")
    parts = server.requests[0]["messages"][-1]["content"]
    size = len(re.findall(r"^\[\d+\]", parts[-1]["text"], re.M))
    sounds = [part["input_audio"]["data"] for part in parts if "input_audio" in part]
    frames = [part["image_url"]["url"].partition(",")[2] for part in parts if "image_url" in part]
    assert len(set(sounds)) == len(frames) == size
    rate, wave = wavfile.read(io.BytesIO(b64decode(sounds[0])))
    assert rate == 16_000 and wave.max() > 1000
    assert Image.open(io.BytesIO(b64decode(frames[0]))).format == "JPEG"


def test_answers_are_read_as_models_write_them():
    reply = (
        "<think>2 attaches to 1: Result</think>Sure!\r\n"
        "- **2** attaches to **1**: **QAP**.\r\n"
        "[3] Attaches to [1] - clarification question (it asks)\n"
        "3 attaches to 2: Banter\n"
        "4 attaches to 6: Comment\n"
        "5 attaches to none\n"
        "9 attaches to 8: Comment"
    )
    links, faults = read_answer(reply, Window(0, range(6), range(6)), RELATIONS, 15)
    assert links == [
        Link(0, 1, "Question-answer_pair"),
        Link(0, 2, "Clarification_question"),
        Link(1, 2),
    ]
    assert faults == {2: "no such relation", 3: "no such parent", 5: "no answer"}


numbers = st.integers(-2, 12)
lines = st.text(max_size=9) | st.builds(
    "{} attaches to {}: {}".format, numbers, numbers, st.sampled_from(RELATIONS) | st.text()
)


@given(st.lists(lines, max_size=20))
def test_any_reply_gives_a_valid_graph(reply):
    links, _ = read_answer("\n".join(reply), Window(0, range(9), range(3, 9)), RELATIONS, 3)
    assert len({(k.parent, k.child) for k in links}) == len(links)
    for link in links:
        assert 3 <= link.child < 9 and 0 < link.child - link.parent <= 3
        assert link.relation in (None, *RELATIONS)
