import csv
import json
import math
import runpy
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

from specbound.numerics.checkpoints.families import PRESETS

TinyBert = runpy.run_path(str(Path(__file__).parents[1] / "tiny_bert.py"))["TinyBert"]
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 440449768\n"
SHARD = "model-00002-of-00003.safetensors"
INDEX = "model.safetensors.index.json"


@pytest.fixture
def folder(tmp_path):
    return TinyBert(scale=4).save(tmp_path / "model")


def numbers(outcome):
    assert outcome.code == 0, outcome.out
    return outcome.json["models"][0] | {"model": None}


def refusal(specbound, *arguments):
    outcome = specbound("analyze", *arguments, "--json")
    assert outcome.code == 2 and set(outcome.json) == {"schema_version", "error"}
    return outcome.json["error"]["message"]


def test_json(specbound, folder):
    model = numbers(specbound("analyze", folder, "--json"))
    assert [model[key] for key in ("layers", "hidden", "heads", "grid_m")] == [2, 12, 3, 5]
    assert float(model["proxy"]) == pytest.approx(12 * math.sqrt(48) + 48 + math.sqrt(2))
    assert all(isinstance(model[key], str) for key in ("proxy", "edelman_proxy", "trauger_tewari_proxy"))
    assert (model["provenance"], model["shape_only"]) == ("paper", True)
    first = {
        "layer": 0,
        "head": None,
        "kind": "M_in",
        "rank": 12,
        "spectral_norm": 4,
        "p": 0,
        "contribution": 12,
    }
    assert {key: model["matrices"][0][key] for key in first} == pytest.approx(first)


def test_text(specbound, folder):
    text = " ".join(specbound("analyze", folder).out.split())
    assert "spectrum-adaptive 132.553 [paper]" in text and "QK 6 4 of 4" in text
    assert "not guarantees" in text and "depends on the shape alone" in text
    assert "Nearest to switching is M_out of layer 1" in text
    assert specbound("analyze", folder, "--matrices").out.count(" V_tilde ") == 6


def test_options_reach_the_analysis(specbound, folder):
    options = "--continuous --scale-scores --rank-tolerance 1/2 --l-phi 2 --threads 2 --json"
    model = numbers(specbound("analyze", folder, *options.split()))
    assert [model[key] for key in ("continuous", "scale_scores", "rank_tolerance", "L_phi")] == [
        True,
        True,
        0.5,
        2,
    ]
    assert model["matrices"][0]["rank"] == 10


def test_every_way_to_name_a_checkpoint(specbound, folder, tmp_path):
    expected = numbers(specbound("analyze", folder, "--json"))
    sharded = TinyBert(scale=4).save(tmp_path / "sharded", shards=3)
    linked = tmp_path / "snapshot"
    linked.mkdir()
    (tmp_path / "blob").write_bytes((folder / "model.safetensors").read_bytes())
    (linked / "weights.safetensors").symlink_to(tmp_path / "blob")
    (linked / "config.json").write_text((folder / "config.json").read_text(), encoding="utf-16")
    ways = [folder / "model.safetensors", folder / "config.json", sharded, sharded / INDEX, sharded / SHARD]
    for way in [*ways, linked, linked / "weights.safetensors"]:
        assert numbers(specbound("analyze", way, "--json")) == expected
    assert numbers(specbound("analyze", tmp_path / "blob", "--config", ways[1], "--json")) == expected


def rewrite_header(file, change, padding=0):
    content = file.read_bytes()
    end = 8 + int.from_bytes(content[:8], "little")
    header = json.loads(content[8:end])
    change(header)
    text = json.dumps(header).encode() + b" " * padding
    file.write_bytes(len(text).to_bytes(8, "little") + text + content[end:])


@pytest.mark.parametrize("padding", range(4))
def test_unaligned_data_and_unread_tensors(specbound, folder, padding):
    expected = numbers(specbound("analyze", folder, "--json"))
    extra = {"__metadata__": {"format": "pt"}, "mask": {"dtype": "F4", "shape": [0], "data_offsets": [0, 0]}}
    rewrite_header(folder / "model.safetensors", lambda header: header.update(extra), padding)
    assert numbers(specbound("analyze", folder, "--json")) == expected


def test_a_header_may_begin_with_a_space(specbound, folder):
    expected, file = numbers(specbound("analyze", folder, "--json")), folder / "model.safetensors"
    content = file.read_bytes()
    file.write_bytes((int.from_bytes(content[:8], "little") + 1).to_bytes(8, "little") + b" " + content[8:])
    assert numbers(specbound("analyze", folder, "--json")) == expected


def test_overlapping_tensors(specbound, folder):
    first, second = TinyBert.name(0, "Q"), TinyBert.name(0, "K")
    rewrite_header(folder / "model.safetensors", lambda header: header.update({first: header[second]}))
    assert "overlap or leave a gap" in refusal(specbound, folder)


@pytest.mark.parametrize("shards", [1, 3])
def test_a_variant_is_found(specbound, folder, tmp_path, shards):
    variant = TinyBert(scale=4).save(tmp_path / "variant", shards=shards)
    usual = variant / (INDEX if shards > 1 else "model.safetensors")
    usual.rename(usual.with_suffix(f".ema{usual.suffix}"))
    expected = numbers(specbound("analyze", folder, "--json"))
    for way in [variant, *variant.glob("*.safetensors")]:
        assert numbers(specbound("analyze", way, "--json")) == expected


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("bert.encoder.layer.1.attention.self.query.lora_A", "belongs to an adapter"),
        ("base_model.model.bert.encoder.layer.0.output.dense.lora_B.weight", "belongs to an adapter"),
        ("bert.encoder.layer.1.output.dense.weight_scale", "may change its weights"),
        ("bert.encoder.layer.1.output.dense.weight_mask", "may change its weights"),
        ("bert.encoder.layer.0.crossattention.self.query.weight", "may change its weights"),
        ("bert.encoder.layer.0.output.LayerNorm.mixing", "may change its weights"),
        ("bert.encoder.layer.7.output.dense.bias", "gives 2 layers"),
    ],
)
def test_every_tensor_under_a_layer_is_accounted_for(specbound, tmp_path, name, cause):
    model = TinyBert()
    model.tensors[name] = np.ones(1)
    message = refusal(specbound, model.save(tmp_path))
    assert repr(name) in message and cause in message


def test_tensors_that_leave_the_matrices_alone(specbound, folder, tmp_path):
    model = TinyBert(scale=4)
    inside = ["output.dense.bias", "output.LayerNorm.gamma", "attention.output.LayerNorm.bias"]
    names = [*(f"bert.encoder.layer.1.{name}" for name in inside), "classifier.0.adapter.weight"]
    model.tensors |= {name: np.ones(12) for name in names}
    found = numbers(specbound("analyze", model.save(tmp_path / "more"), "--json"))
    assert found == numbers(specbound("analyze", folder, "--json"))


def test_an_adapter_in_the_folder(specbound, folder):
    (folder / "adapter_config.json").write_text('{"peft_type": "LORA"}')
    assert "holds an adapter" in refusal(specbound, folder)
    base = numbers(specbound("analyze", folder / "model.safetensors", "--json"))
    assert "The adapter beside this file is not applied." in base["reading"]
    (folder / "config.json").unlink()
    adapter = (folder / "model.safetensors").rename(folder / "adapter_model.safetensors")
    for way in (folder, adapter, folder / "adapter_config.json"):
        assert "holds an adapter" in refusal(specbound, way)


def test_stable_rank(specbound, tmp_path):
    model = TinyBert(decay=1)
    model[1, "M_out"] *= 0
    found = numbers(specbound("analyze", model.save(tmp_path), "--json"))
    stable = {(m["layer"], m["kind"]): m["stable_rank"] for m in found["matrices"]}
    assert stable[0, "M_in"] == pytest.approx(sum(1 / i**2 for i in range(1, 13)))
    assert stable[1, "M_out"] == 0
    assert any("median is 1.6, against about 4 for a random" in sentence for sentence in found["reading"])


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        (SHARD, lambda _: POINTER.encode(), f"{SHARD} is a Git LFS pointer"),
        (INDEX, lambda _: POINTER.encode(), f"{INDEX} is a Git LFS pointer"),
        (SHARD, lambda content: content[:-1], f"{SHARD} is truncated"),
        (SHARD, lambda content: content[:40], f"{SHARD} is truncated"),
        (SHARD, lambda content: content + bytes(8), "has extra bytes"),
        (SHARD, lambda content: content[:2048] + content[1024:], "has extra bytes"),
        (SHARD, lambda _: b"", f"{SHARD} is empty"),
        (SHARD, lambda _: b"<!DOCTYPE html><p>Sign in", "neither a safetensors file nor"),
        (SHARD, lambda content: content.replace(b'"F64"', b'"F32"', 1), "does not match its shape"),
        (SHARD, lambda content: content.replace(b'"shape"', b'"other"', 1), "no valid entry"),
        (SHARD, None, f"the shard {SHARD}, which"),
        (INDEX, None, f"index {INDEX} is missing"),
        (INDEX, lambda _: b"{}", "no weight_map"),
        (INDEX, lambda content: content.replace(b'"model-', b'"../model-'), "must be a plain file name"),
        ("config.json", None, "config.json is missing"),
        ("config.json", lambda content: content[:30], "config.json is not valid JSON"),
        ("config.json", lambda _: b"[]", "must hold a JSON object"),
    ],
)
def test_damaged_files(specbound, tmp_path, name, change, cause):
    file = TinyBert().save(tmp_path, shards=3) / name
    file.write_bytes(change(file.read_bytes())) if change else file.unlink()
    assert cause in refusal(specbound, tmp_path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model_type": "mamba"}, "unknown architecture"),
        ({"model_type": ["bert"]}, "unknown architecture"),
        ({"model_type": "vit"}, "says ViT, but none of the 12 tensors"),
        ({"hidden_size": None}, "gives no hidden_size"),
        ({"hidden_size": 24}, "has shape (12, 12), but the configuration needs (24, 24)"),
        ({"num_attention_heads": 5}, "not a multiple of num_attention_heads = 5"),
        ({"num_attention_heads": 0}, "num_attention_heads must be an integer"),
        ({"num_hidden_layers": math.nan}, "num_hidden_layers must be an integer"),
        ({"num_hidden_layers": 3}, "layer.2.intermediate.dense.weight' is missing"),
        ({"num_hidden_layers": 1}, "gives 1 layers, but the weights hold"),
        ({"hidden_act": "relu2"}, "'relu2' is not known; give it with --l-phi"),
        ({"quantization_config": {"quant_method": "bitnet"}}, "has a quantization_config"),
        ({"add_cross_attention": True}, "does not cover cross-attention"),
    ],
)
def test_wrong_configurations(specbound, tmp_path, change, cause):
    model = TinyBert()
    model.config |= change
    assert cause in refusal(specbound, model.save(tmp_path))


@pytest.mark.parametrize(
    ("value", "dtype", "cause"),
    [
        (math.nan, "f4", "holds NaN"),
        (-math.inf, "f2", "holds an infinity"),
        (1e200, "f8", "has a largest entry of 1e+200"),
        (1, "i1", "has type 'I8'"),
    ],
)
def test_bad_weights_are_named(specbound, tmp_path, value, dtype, cause):
    model = TinyBert()
    model[1, "K"] = model[1, "K"].astype(dtype)
    model[1, "K"][3, 4] = value
    assert f"{model.name(1, 'K')}' {cause}" in refusal(specbound, model.save(tmp_path))


def test_bad_arguments(specbound, folder, tmp_path):
    assert "name a model" in refusal(specbound)
    assert "no such file" in refusal(specbound, tmp_path / "absent")
    assert "has no weights" in refusal(specbound, tmp_path, "--config", folder / "config.json")
    assert "below 1; got '2'" in refusal(specbound, folder, "--rank-tolerance", "2")
    assert "finite number" in refusal(specbound, folder, "--l-phi", "nan")
    assert "cannot make the report's folder" in refusal(specbound, folder, "--report", folder / "config.json")


def test_bin_without_torch(specbound, folder, monkeypatch):
    (folder / "model.safetensors").unlink()
    (folder / "pytorch_model.bin").write_bytes(b"PK\x03\x04" + bytes(100))
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "needs the torch extra" in refusal(specbound, folder)


def test_safetensors_need_no_heavy_import(folder):
    program = (
        "import sys; from specbound.cli.main import run; assert not run(sys.argv[1:]); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program, "analyze", folder], capture_output=True, check=True)
    heavy = {"torch", "transformers", "sympy", "scipy", "matplotlib", "huggingface_hub"}
    assert not heavy & set(done.stdout.decode().splitlines()[-1].split())


def test_the_preset_names_the_miniatures(specbound, tmp_path, monkeypatch):
    names = PRESETS["bert-miniatures"]
    assert len(set(names)) == 24 and "google/bert_uncased_L-10_H-512_A-8" in names
    # Folders of these names take the hub's place.
    monkeypatch.chdir(tmp_path)
    for name in names:
        TinyBert(layers=1).save(tmp_path / name)
    outcome = specbound("analyze", "--preset", "bert-miniatures", "--json")
    assert tuple(model["model"] for model in outcome.json["models"]) == names


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.filterwarnings("error")
def test_report_survives_a_failure_and_keeps_names_as_text(specbound, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, odd, unknown = "=1+1,<script>é$x_$模", TinyBert(layers=3, hidden=6), TinyBert()
    odd[1, "V"] *= 0
    odd.tensors = {f"@<iframe>.{key}": values for key, values in odd.tensors.items()}
    odd.save(tmp_path / name)
    unknown.config["model_type"] = "<video>"
    unknown.save(tmp_path / "unknown")
    TinyBert(scale=4).save(tmp_path / "plain")

    outcome = specbound("analyze", "plain", "unknown", name, "--report", "out", "--json")
    assert outcome.code == 2 and "1 of 3 models failed" in outcome.json["error"]["message"]
    assert [model["model"] for model in outcome.json["models"]] == ["plain", name]
    assert [failure["model"] for failure in outcome.json["failures"]] == ["unknown"]

    page = Page(tmp_path / "out" / "index.html")
    assert not page.tags & {"script", "iframe", "video", "link"}
    assert all(words in page.text for words in (name, "<video>", "not guarantees", "shape alone", "132.553"))
    assert "What training changed" in page.text and "stable rank" in page.text
    assert len(page.links) == 10 and all(link.startswith("data:image/") for link in page.links)

    models, matrices = table(tmp_path / "out" / "models.csv"), table(tmp_path / "out" / "matrices.csv")
    assert [row["model"] for row in models] == ["plain", f"'{name}"]
    assert [row["proxy"] for row in models] == [model["proxy"] for model in outcome.json["models"]]
    assert len(matrices) == 40 and matrices[-1]["tensors"].startswith("'@<iframe>.")
    sigmas = [float(row["sigma"]) for row in table(tmp_path / "out" / "spectra.csv")[:12]]
    assert sigmas == pytest.approx(4 * np.arange(1, 13) ** -0.3)
    assert 10 ** float(
        table(tmp_path / "out" / "contributions.csv")[0]["log10_contribution"]
    ) == pytest.approx(12)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shape", [dict(layers=1, scale=0), dict(layers=4, heads=1, scale=1e50)])
def test_report_of_extreme_models(specbound, tmp_path, shape):
    assert specbound("analyze", TinyBert(**shape).save(tmp_path), "--report", tmp_path).code == 0
    assert str(tmp_path.parent) not in Page(tmp_path / "index.html").text
    assert len(Page(tmp_path / "index.html").links) == 5
    assert len(table(tmp_path / "matrices.csv")) == shape["layers"] * (2 + 2 * shape.get("heads", 3))


def test_text_mode_keeps_the_other_models(specbound, folder, tmp_path):
    outcome = specbound("analyze", tmp_path / "absent", folder)
    assert outcome.code == 2 and "132.553" in outcome.out and "absent: no such file" in outcome.err
