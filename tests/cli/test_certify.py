import json
import runpy
import struct
import subprocess
import sys
import tracemalloc
import zipfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from specbound.numerics.certification.guarantee import certify

EXAMPLE = Path(__file__).parents[2] / "examples" / "certify_retrieval.py"
MODEL = {
    "layers.0.qk": np.array([[1.0, 0.5], [0.0, 1.0]]),
    "layers.0.v": np.array([[1.0, -1.0], [0.0, 0.25]]),
    "layers.0.m": np.eye(2),
    "readout": np.array([1.0, -1.0]),
}
_rng = np.random.default_rng(0)
# More than one batch, with entries that every float type holds exactly.
Y = _rng.choice([-1, 1], 9_000)
X = np.stack([Y[:, None] * _rng.integers(2, 12, (9_000, 3)), _rng.integers(-8, 9, (9_000, 3))], -1) / 16


def changed(array, index, value):
    copy = array.astype(float)
    copy[index] = value
    return copy


@pytest.fixture
def files(tmp_path):
    def write(tensors=None, save=np.savez, **arrays):
        weights, data = tmp_path / "model.safetensors", tmp_path / "train.npz"
        save_file({k: v for k, v in (MODEL | (tensors or {})).items() if v is not None}, weights)
        save(data, **{k: v for k, v in ({"X": X, "y": Y} | arrays).items() if v is not None})
        return weights, "--data", data

    return write


@pytest.fixture(scope="module")
def expected():
    return certify(MODEL, (X, Y))


def test_json_and_text_agree_with_the_function(specbound, files, expected):
    found = specbound("certify", *files(), "--json").json
    assert (found["error_bound"], found["gap_bound"]) == (expected.error_bound, expected.gap_bound)
    assert (found["route"], found["provenance"]) == ("uniform-cover", "extension")
    assert float(found["error_bound"]) < 0.05 < 1 < float(found["gap_bound"])
    text = specbound("certify", *files())
    assert text.code == 0
    assert all(part in text.out for part in (expected.error_bound, "reconstructed", "independent"))


def test_a_smaller_delta_and_a_larger_B_cost_more(specbound, files, expected):
    for assignment in ("delta=1e-500", "B=2"):
        found = specbound("certify", *files(), assignment, "--json").json
        assert float(found["error_bound"]) > float(expected.error_bound)


@pytest.mark.parametrize(
    "stored",
    [
        dict(save=np.savez_compressed),
        dict(save=np.savez_compressed, X=np.asfortranarray(X)),
        dict(X=X.astype(">f4"), y=Y.astype(np.int8)),
        dict(X=X.astype(np.float16), y=Y.astype(float)[:, None], notes=np.arange(3)),
        dict(tensors={name: W.astype(np.float16) for name, W in MODEL.items()}),
        dict(tensors={"readout": MODEL["readout"][None]}),
    ],
)
def test_the_way_of_storing_changes_nothing(specbound, files, expected, stored):
    found = specbound("certify", *files(**stored), "--json").json
    assert (found["error_bound"], found["margin"]) == (expected.error_bound, expected.margin)


def test_bfloat16_weights(specbound, files, expected):
    weights, *data = files()
    header, body = {}, b""
    for name, W in MODEL.items():
        halves = W.astype("<f4").view("<u2")[..., 1::2].tobytes()
        header[name] = dict(dtype="BF16", shape=W.shape, data_offsets=[len(body), len(body) + len(halves)])
        body += halves
    text = json.dumps(header).encode()
    weights.write_bytes(struct.pack("<Q", len(text)) + text + body)
    assert specbound("certify", weights, *data, "--json").json["error_bound"] == expected.error_bound


def test_weights_with_extra_bytes_are_refused(specbound, files):
    weights, *data = files()
    weights.write_bytes(weights.read_bytes() + bytes(8))
    outcome = specbound("certify", weights, *data)
    assert outcome.code == 2 and "has extra bytes" in outcome.err


def test_rows_normalized_in_single_precision_are_accepted(specbound, files):
    rows = (X / np.linalg.norm(X, axis=-1, keepdims=True)).astype(np.float32)
    assert np.linalg.norm(rows.astype(float), axis=-1).max() > 1
    assert specbound("certify", *files(X=rows)).code == 0


@pytest.mark.parametrize(
    "stored, message",
    [
        (dict(X=changed(X, (8_500, 1), [0, 1.00001])), "X[8500, 1] has norm 1.00001, longer than B = 1"),
        (dict(X=changed(X, (0, 0), [1e300, 0])), "X[0, 0] has norm 1e+300"),
        (dict(X=changed(X, (7, 2, 0), np.nan)), "X[7, 2] holds NaN"),
        (dict(y=changed(Y, 8_999, 0)), "y[8999] is 0.0, but labels must be +1 or -1; for labels 0 and 1"),
        (dict(y=changed(Y, 3, np.nan)), "y[3] is nan"),
        (dict(y=Y.astype(np.uint8)), "is 255"),
        (dict(y=Y[1:]), "y has shape (8999,), but X needs (9000,)"),
        (dict(X=X.mT), "X has shape (9000, 2, 3), but the weights need (samples, tokens, 2)"),
        (dict(X=X[:, 0]), "X has shape (9000, 2)"),
        (dict(X=X[:0], y=Y[:0]), "X holds no samples"),
        (dict(X=X[:, :0]), "X has 0 tokens"),
        (dict(X=None, x=X), "no array named X; it holds 'y', 'x'"),
        (dict(X=X.astype(complex)), "X must hold real numbers"),
        (dict(y=Y.astype(object)), "y must hold real numbers"),
        (dict(tensors={"layers.0.v": None}), "layers.0.v is missing"),
        (dict(tensors={"readout": None}), "readout is missing"),
        (dict(tensors={"layers.2.qk": np.eye(2)}), "layers.1.qk is missing"),
        (dict(tensors={"layers.100.qk": np.eye(2)}), "beyond the limit of 100 layers"),
        (dict(tensors={"layers.0.bias": np.ones(2)}), "'layers.0.bias' is not in the reference architecture"),
        (dict(tensors={"layers.0.m": np.ones((2, 3))}), "layers.0.m has shape (2, 3)"),
        (dict(tensors={"readout": np.eye(2)}), "readout must be a vector"),
        (dict(tensors={"layers.0.qk": np.full((2, 2), np.nan)}), "layers.0.qk holds NaN"),
        (dict(tensors={"layers.0.qk": np.full((2, 2), 1e200)}), "layers.0.qk has an entry beyond"),
        (dict(tensors={"readout": np.ones(2, np.int8)}), "'readout' has type I8"),
    ],
)
def test_bad_files_exit_2_and_name_the_cause(specbound, files, stored, message):
    outcome = specbound("certify", *files(**stored), "--json")
    assert outcome.code == 2
    assert message in outcome.json["error"]["message"]


@pytest.mark.parametrize("assignment", ["delta=0", "delta=1", "delta=nan", "B=0", "B=1e-20", "detla=0.1"])
def test_bad_parameters_exit_2(specbound, files, assignment):
    outcome = specbound("certify", *files(), assignment)
    assert outcome.code == 2
    assert assignment.split("=")[0] in outcome.err


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_damaged_file_is_refused_or_read_correctly(specbound, files, save):
    weights, flag, data = files(save=save, X=X[:40], y=Y[:40])
    intact, content = specbound("certify", weights, flag, data).out, data.read_bytes()
    rng, codes = np.random.default_rng(0), []
    for position in rng.integers(len(content), size=150):
        data.write_bytes(content[:position] + bytes([content[position] ^ 1]) + content[position + 1 :])
        outcome = specbound("certify", weights, flag, data)
        assert outcome.code == 2 or outcome.out == intact
        codes.append(outcome.code)
    assert codes.count(2) > 100


def test_missing_truncated_and_swapped_files_exit_2(specbound, files, tmp_path):
    weights, flag, data = files()
    assert "cannot read" in specbound("certify", tmp_path / "absent", flag, data).err
    assert "cannot read" in specbound("certify", weights, flag, tmp_path).err
    assert "not a safetensors file" in specbound("certify", data, flag, data).err
    assert "not a .npz file" in specbound("certify", weights, flag, weights).err
    with zipfile.ZipFile(data) as whole, zipfile.ZipFile(tmp_path / "cut.npz", "w") as cut:
        for name in whole.namelist():
            cut.writestr(name, whole.read(name)[:-8])
    assert "does not match its shape" in specbound("certify", weights, flag, tmp_path / "cut.npz").err
    weights.write_bytes(weights.read_bytes()[:-1])
    assert "truncated" in specbound("certify", weights, flag, data).err


def test_the_data_are_streamed(files):
    many = np.tile(X, (50, 1, 1))
    *_, data = files(X=many, y=np.tile(Y, 50))
    tracemalloc.start()
    result = certify(MODEL, data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.n == 450_000
    assert peak < many.nbytes / 4


def test_torch_is_not_needed(files):
    script = "import sys; sys.modules['torch'] = None; from specbound.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "certify", *files()], capture_output=True, text=True)
    assert done.returncode == 0
    assert done.stdout.startswith("true error <= 0.0")


def test_the_example_learns_only_with_attention_and_is_certified_below_one_percent(require):
    require(find_spec("torch"), "torch")
    example = runpy.run_path(str(EXAMPLE))
    rng = np.random.default_rng(0)
    data, test = (example["retrieval_task"](n, 8, rng) for n in (200_000, 10_000))
    model = example["train"](*data, 1, steps=400)
    assert example["error_rate"](model, *test) <= float(certify(model.state_dict(), data).error_bound) <= 0.01
    blind = example["train"](*data, 1, attention=False, steps=100)
    assert example["error_rate"](blind, *test) == pytest.approx(0.5, abs=0.02)
