"""`analyze` with the real hub client, against a stand-in for the hub on the loopback interface."""

import hashlib
import json
import os
import runpy
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

TinyBert = runpy.run_path(str(Path(__file__).parents[1] / "tiny_bert.py"))["TinyBert"]


class Hub(BaseHTTPRequestHandler):
    """Serves `/OWNER/NAME/resolve/REVISION/FILE` from the folder `NAME` of the server's root."""

    def do_HEAD(self):
        _, _, name, *_, filename = self.path.split("/") + [""] * (self.path.count("/") < 3)
        if failures := self.server.failures.get((self.command, filename)):
            self.send_response(failures.pop())
            self.send_header("Retry-After", "0")
            self.send_header("Content-Length", "0")
            self.end_headers()
            return b""
        file = self.server.root / name / filename
        content = file.read_bytes() if file.is_file() else b""
        self.send_response(200 if content else 404)
        if not content:
            self.send_header("X-Error-Code", "EntryNotFound" if file.parent.is_dir() else "RepoNotFound")
        self.send_header("X-Repo-Commit", "1" * 40)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        self.server.downloads.append(self.path)
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.root, server.downloads = tmp_path / "hub", []
        # For a method and a file, the statuses with which to answer first.
        server.failures = {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def closed_port():
    """Ours, but with nothing listening."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def analyze(port, tmp_path, *models):
    # The client reads its settings when it is imported, hence a process of its own.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGGING"))}
    settings = {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HOME": str(tmp_path / "home"), "no_proxy": "*"}
    command = [sys.executable, "-m", "specbound", "analyze", *models, "--json"]
    done = subprocess.run(command, env=inherited | settings, capture_output=True, timeout=120)
    return done.returncode, json.loads(done.stdout)


def test_unreachable_hub(closed_port, tmp_path):
    code, output = analyze(closed_port, tmp_path, "owner/model")
    assert code == 2 and "cannot reach the hub for config.json of owner/model" in output["error"]["message"]


def test_shards_are_fetched_and_then_need_no_hub(hub, closed_port, tmp_path):
    TinyBert(scale=4).save(hub.root / "sharded", shards=2)
    code, fetched = analyze(hub.server_port, tmp_path, "owner/sharded@v1")
    assert code == 0 and float(fetched["models"][0]["proxy"]) == pytest.approx(132.552652)
    assert analyze(closed_port, tmp_path, "owner/sharded@v1") == (0, fetched)


def test_what_the_hub_lacks_is_named(hub, tmp_path):
    (TinyBert().save(hub.root / "partial", shards=2) / "model-00002-of-00002.safetensors").unlink()
    (TinyBert().save(hub.root / "bare") / "config.json").unlink()
    other = TinyBert()
    other.config["model_type"] = "mamba"
    other.save(hub.root / "other")
    names = ["owner/partial", "owner/bare", "owner/other", "owner/absent", "no name"]
    code, output = analyze(hub.server_port, tmp_path, *names)
    causes = ["00002.safetensors, which", "no config.json", "unknown architecture", "HTTP 404", "valid name"]
    assert code == 2
    for line, cause in zip(output["error"]["message"].splitlines()[1:], causes, strict=True):
        assert cause in line
    assert not any("other" in path and path.endswith("safetensors") for path in hub.downloads)


def test_a_busy_hub_is_asked_again(hub, tmp_path):
    TinyBert(scale=4).save(hub.root / "busy")
    hub.failures = {
        ("HEAD", "config.json"): [429, 429, 429],
        ("GET", "config.json"): [503],
        ("HEAD", "model.safetensors"): [503, 503],
        ("GET", "model.safetensors"): [429],
    }
    code, output = analyze(hub.server_port, tmp_path, "owner/busy")
    assert code == 0 and float(output["models"][0]["proxy"]) == pytest.approx(132.552652)
    assert not any(hub.failures.values())


def test_a_given_config_stands_in_and_an_adapter_is_refused(hub, tmp_path):
    config = (TinyBert(scale=4).save(hub.root / "bare") / "config.json").rename(tmp_path / "config.json")
    for name in ("adapted", "adapter"):
        (TinyBert().save(hub.root / name) / "adapter_config.json").write_text("{}")
    (hub.root / "adapter" / "config.json").unlink()
    names = ["owner/bare", "owner/adapted", "owner/adapter"]
    _, output = analyze(hub.server_port, tmp_path, *names, "--config", config)
    assert [float(model["proxy"]) for model in output["models"]] == [pytest.approx(132.552652)]
    assert ["holds an adapter" in failure["message"] for failure in output["failures"]] == [True, True]
