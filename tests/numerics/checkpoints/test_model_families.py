"""The extracted matrices against what transformers' own models compute."""

import json
import os
from importlib.util import find_spec

import numpy as np
import pytest

from specbound import InputError
from specbound.numerics.checkpoints.families import FAMILIES
from specbound.numerics.checkpoints.sources import open_checkpoint
from specbound.numerics.proxy.analysis import analyze
from specbound.theory.transformer.proxy import ACTIVATION_CONSTANTS

SIZES = dict(num_hidden_layers=2, hidden_size=24, num_attention_heads=4, intermediate_size=40, vocab_size=9)
GROUPED = dict(SIZES, num_key_value_heads=2, head_dim=8)
BERT = (SIZES, "encoder.layer.1", "attention.self", "attention.output.dense", "intermediate", "output.dense")
LLAMA = (GROUPED, "layers.1", "self_attn", "self_attn.o_proj", "mlp", "mlp")
GPT2 = dict(n_layer=2, n_embd=24, n_head=4, vocab_size=9, scale_attn_by_inverse_layer_idx=True)
# The configuration, the second layer, and in it the modules where attention and feed-forward begin and end.
MODELS = {
    "bert": BERT,
    "roberta": BERT,
    "xlm-roberta": BERT,
    "distilbert": (
        dict(n_layers=2, dim=24, n_heads=4, hidden_dim=40, vocab_size=9),
        *("transformer.layer.1", "attention", "attention.out_lin", "ffn", "ffn"),
    ),
    "vit": (
        dict(SIZES, image_size=4, patch_size=2),
        "layers.1",
        "attention",
        "attention.o_proj",
        "mlp",
        "mlp",
    ),
    "gpt2": (GPT2, "h.1", "attn", "attn.c_proj", "mlp", "mlp"),
    "llama": LLAMA,
    "mistral": LLAMA,
    "qwen2": LLAMA,
}


@pytest.fixture(scope="module")
def torch(require):
    require(find_spec("torch") and find_spec("transformers"), "torch and transformers")
    import torch

    return torch


def build(torch, family):
    from transformers import AutoConfig, AutoModel

    torch.manual_seed(0)
    config = AutoConfig.for_model(family, **MODELS[family][0])
    model = AutoModel.from_config(config, attn_implementation="eager").double().eval()
    for name, parameter in model.requires_grad_(False).named_parameters():
        parameter.zero_() if name.endswith("bias") else parameter.normal_(std=0.4)
    return model


def run(torch, model, family):
    """The second layer's attention weights, and the inputs and outputs of its two blocks."""
    _, layer, *names = MODELS[family]
    seen = {}

    def record(position):
        def hook(module, args, kwargs, output):
            seen[position] = output if position % 2 else args[0] if args else kwargs["hidden_states"]

        return hook

    for position, name in enumerate(names):
        model.get_submodule(f"{layer}.{name}").register_forward_hook(record(position), with_kwargs=True)
    inputs = torch.randn(1, 3, 4, 4).double() if family == "vit" else torch.tensor([[3, 8, 4, 6, 5]])
    weights = model(inputs, output_attentions=True).attentions[1]
    return weights[0].numpy(), *(seen[position][0].numpy() for position in range(4))


def rotations(torch, model, tokens):
    """For each position, the matrix by which the model turns a head's queries and keys."""
    from transformers.models.llama.modeling_llama import rotate_half

    identity = torch.eye(8).double()
    cosines, sines = (each[0] for each in model.rotary_emb(identity, torch.arange(tokens)[None]))
    return (identity * cosines[:, None] + rotate_half(identity) * sines[:, None]).numpy()


def test_every_family_is_tested():
    assert set(MODELS) == set(FAMILIES)


@pytest.mark.parametrize("saved", [False, True], ids=["live", "saved"])
@pytest.mark.parametrize("family", MODELS)
def test_matrices_reproduce_the_models_own_layer(torch, tmp_path, family, saved):
    from transformers.activations import ACT2FN

    model = build(torch, family)
    model.save_pretrained(tmp_path, max_shard_size="30KB")
    assert (tmp_path / "model.safetensors.index.json").exists()
    checkpoint = open_checkpoint(tmp_path if saved else model)
    shape = checkpoint.architecture
    weights, X, attended, Z, fed = run(torch, model, family)

    turns = rotations(torch, model, 5) if shape.family.rotary else [np.eye(shape.head_size)] * 5
    for head, factors in enumerate(checkpoint.head_factors(1, "QK")):
        queries, keys = (np.einsum("ti,tij->tj", X @ factor, turns) for factor in factors)
        exponentials = np.exp(shape.score_scale(1) * queries @ keys.T)
        exponentials = np.tril(exponentials) if family == "gpt2" or shape.family.rotary else exponentials
        assert exponentials / exponentials.sum(axis=1, keepdims=True) == pytest.approx(
            weights[head], abs=1e-6
        )
    heads = zip(weights, checkpoint.head_factors(1, "V_tilde"), strict=True)
    assert sum(weight @ X @ left @ right.T for weight, (left, right) in heads) == pytest.approx(attended)

    def activate(values):
        return ACT2FN[shape.activation](torch.from_numpy(values)).numpy()

    M = {kind: checkpoint.feed_forward(1, kind) for kind in checkpoint.feed_forward_kinds}
    inner = activate(Z @ M["M_gate"]) * (Z @ M["M_in"]) if "M_gate" in M else activate(Z @ M["M_in"])
    assert inner @ M["M_out"] == pytest.approx(fed)


def test_rotary_values_bound_every_offset(torch):
    model = build(torch, "llama")
    left, right = open_checkpoint(model).head_factors(0, "QK")[0]
    bounds = next(matrix for matrix in analyze(model).matrices if matrix.kind == "QK")
    for turn in rotations(torch, model, 200):
        scores = left @ turn @ right.T
        values = np.linalg.svdvals(scores)[:8]
        assert values[0] <= bounds.spectral_norm
        assert all((values**p).sum() <= (bounds.singular_values**p).sum() for p in (0.1, 1, 2))
        assert np.linalg.norm(scores, axis=0).sum() <= bounds.norm_21
        assert np.abs(scores).sum() <= bounds.norm_11


def test_gated_formulas(torch):
    analysis = analyze(build(torch, "llama"))
    assert {analysis.provenance, analysis.edelman_provenance, analysis.trauger_tewari_provenance} == {
        "extension"
    }
    alpha, total = 1.0, 1.0
    for layer in (1, 0):
        matrices = [m for m in analysis.matrices if m.layer == layer]
        C = {(m.kind, m.head): m.spectral_norm for m in matrices}
        gate, up, down = (C[kind, None] for kind in ("M_gate", "M_in", "M_out"))
        for m in matrices:
            gammas = {"M_gate": up * down, "M_in": gate * down, "M_out": 1, "V_tilde": gate * up * down}
            gamma = gammas.get(m.kind) or 2 * C["V_tilde", m.head] * gate * up * down
            at_two = m.frobenius_norm**0.5 * (gamma * alpha * 2) ** 0.5 * 24**0.75
            assert np.exp(m.log_contribution(np.array([2.0]))) == pytest.approx([at_two])
            total += (alpha * gamma / (2 if m.kind == "QK" else 1) * m.norm_21) ** (2 / 3)
        alpha *= 2.1 * gate * up * down * sum(C["V_tilde", h] * (1 + 4 * C["QK", h]) for h in range(4))
    assert float(analysis.edelman_proxy) == pytest.approx(total**1.5)


@pytest.mark.parametrize(("name", "constant"), ACTIVATION_CONSTANTS.items())
def test_activation_constants_bound_the_slope(torch, name, constant):
    from transformers.activations import ACT2FN

    points = torch.linspace(-10, 10, 20_001).double()
    values = ACT2FN[name](points)
    assert constant - 0.01 < (values.diff() / points.diff()).abs().max() <= constant + 1e-9
    assert (values.abs() <= points.abs()).all()


@pytest.mark.parametrize("dtype", ["float64", "float32", "float16", "bfloat16"])
def test_every_format_gives_the_same_numbers(torch, tmp_path, dtype):
    model = build(torch, "gpt2").to(getattr(torch, dtype))
    model.save_pretrained(tmp_path / "safe")
    model.config.save_pretrained(tmp_path)
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    training = {"epoch": 3, "state_dict": model.state_dict()}
    torch.save(training, tmp_path / "old.pt", _use_new_zipfile_serialization=False)
    sources = [model, torch.nn.Sequential(model), tmp_path / "safe", tmp_path, tmp_path / "old.pt"]
    found = [analyze(source) for source in sources]
    exact = analyze(model.double())
    for each in found:
        assert [m.norm_21 for m in each.matrices] == [m.norm_21 for m in exact.matrices]
    assert any("16 bits" in sentence for sentence in found[2].reading) == dtype.endswith("16")


def test_sharded_bin(torch, tmp_path):
    model = build(torch, "bert")
    model.config.save_pretrained(tmp_path)
    state = model.state_dict()
    homes = {name: f"part{position % 2}.bin" for position, name in enumerate(state)}
    for shard in set(homes.values()):
        torch.save({name: state[name] for name in state if homes[name] == shard}, tmp_path / shard)
    (tmp_path / "pytorch_model.bin.index.json").write_text(json.dumps({"weight_map": homes}))
    assert analyze(tmp_path).matrices == analyze(model).matrices


def test_a_pickle_is_never_run(torch, tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    build(torch, "bert").config.save_pretrained(tmp_path)
    torch.save({"weight": MakesFolder()}, tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match="Python objects other than tensors"):
        analyze(tmp_path)
    assert not (tmp_path / "made").exists()


def test_truncated_bin(torch, tmp_path):
    model, file = build(torch, "bert"), tmp_path / "pytorch_model.bin"
    torch.save(model.state_dict(), file)
    file.write_bytes(file.read_bytes()[:5000])
    with pytest.raises(InputError, match="pytorch_model.bin is truncated"):
        analyze(file, config=model.config.to_dict())


def test_modules_that_cannot_be_analyzed(torch):
    with pytest.raises(InputError, match="Linear has no transformers config"):
        analyze(torch.nn.Linear(2, 2))
    with pytest.raises(InputError, match="meta device"):
        analyze(build(torch, "bert").to("meta"))
    with pytest.raises(InputError, match="several models, under '0.' and '1.'"):
        analyze(torch.nn.Sequential(build(torch, "bert"), build(torch, "bert")))
    with pytest.raises(InputError, match="got a dict"):
        analyze({})
