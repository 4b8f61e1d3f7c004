"""The extracted matrices against what transformers' own models compute."""

import json
import os
import sys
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
VISION = dict(SIZES, image_size=4, patch_size=2)
VIT = (VISION, "layers.1", "attention", "attention.o_proj", "mlp", "mlp")
DINOV2 = ("encoder.layer.1", *VIT[2:])
T5_SIZES = dict(num_layers=2, d_model=24, num_heads=4, d_kv=8, d_ff=40, vocab_size=9)
T5 = ("encoder.block.1", "layer.0.SelfAttention", "layer.0.SelfAttention.o", *["layer.1.DenseReluDense"] * 2)
# The decoder's sizes differ, so that reading one of them is noticed.
SEQ2SEQ = dict(d_model=24, vocab_size=9, pad_token_id=0, encoder_ffn_dim=40, decoder_ffn_dim=8)
SEQ2SEQ |= dict(encoder_layers=2, encoder_attention_heads=4, decoder_layers=3, decoder_attention_heads=2)
OPT_MODULES = ("self_attn", "self_attn.out_proj", "fc1", "fc2")
# The configuration, the second layer, and in it the modules where attention and feed-forward begin and end.
MODELS = {
    "bert": BERT,
    "roberta": BERT,
    "xlm-roberta": BERT,
    "distilbert": (
        dict(n_layers=2, dim=24, n_heads=4, hidden_dim=40, vocab_size=9),
        *("transformer.layer.1", "attention", "attention.out_lin", "ffn", "ffn"),
    ),
    "vit": VIT,
    "gpt2": (GPT2, "h.1", "attn", "attn.c_proj", "mlp", "mlp"),
    "llama": LLAMA,
    "mistral": LLAMA,
    "qwen2": LLAMA,
    "qwen3": LLAMA,
    "gemma": LLAMA,
    "gemma2": (dict(GROUPED, query_pre_attn_scalar=5, attn_logit_softcapping=None), *LLAMA[1:]),
    "phi3": (dict(GROUPED, pad_token_id=0), *LLAMA[1:]),
    "gpt_neox": (dict(SIZES, rotary_pct=0.7), "layers.1", "attention", "attention.dense", "mlp", "mlp"),
    "opt": (dict(SIZES, ffn_dim=40), "decoder.layers.1", *OPT_MODULES),
    "electra": (dict(SIZES, embedding_size=6), *BERT[1:]),
    "camembert": BERT,
    "mpnet": (SIZES, "encoder.layer.1", "attention.attn", "attention.attn.o", *BERT[4:]),
    "albert": (
        dict(SIZES, num_hidden_groups=2, embedding_size=6),
        *(
            "encoder.albert_layer_groups.1.albert_layers.0",
            "attention",
            "attention.dense",
            "ffn",
            "ffn_output",
        ),
    ),
    "deit": VIT,
    "dinov2": (VISION, *DINOV2),
    "dinov2 gated": (dict(VISION, use_swiglu_ffn=True), *DINOV2),
    "t5": (T5_SIZES, *T5),
    "t5 gated": (dict(T5_SIZES, feed_forward_proj="gated-gelu"), *T5),
    "bart": (SEQ2SEQ, "encoder.layers.1", *OPT_MODULES),
    "whisper": (dict(SEQ2SEQ, num_mel_bins=3, max_source_positions=5), "encoder.layers.1", *OPT_MODULES),
}


@pytest.fixture(scope="module")
def torch(require):
    require(find_spec("torch") and find_spec("transformers"), "torch and transformers")
    import torch

    return torch


def build(torch, family):
    from transformers import AutoConfig, AutoModel

    torch.manual_seed(0)
    config = AutoConfig.for_model(family.split()[0], **MODELS[family][0])
    model = AutoModel.from_config(config, attn_implementation="eager").double().eval()
    for name, parameter in model.requires_grad_(False).named_parameters():
        parameter.zero_() if "bias" in name else parameter.normal_(std=0.4)
    if family == "qwen3":
        # Its normalization of queries and keys is left out, but its tensors must still be there.
        for name, module in model.named_modules():
            if name.endswith(("q_norm", "k_norm")):
                module.forward = lambda values: values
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
    shape = (1, 3, 4, 4) if model.main_input_name == "pixel_values" else None
    shape = (1, 3, 10) if family == "whisper" else shape
    inputs = torch.randn(shape).double() if shape else torch.tensor([[3, 8, 4, 6, 5]])
    encoder = model.encoder if model.config.is_encoder_decoder else model
    weights = encoder(inputs, output_attentions=True).attentions[1]
    return weights[0].numpy(), *(seen[position].reshape(-1, 24).numpy() for position in range(4))


def rotations(torch, model, tokens):
    """For each position, the matrix by which the model turns a head's queries and keys."""
    size = open_checkpoint(model).architecture.head_size
    basis = torch.eye(size).double()[None, :, None].expand(1, size, tokens, size)
    angles = model.rotary_emb(basis, torch.arange(tokens)[None])
    turned, _ = sys.modules[type(model).__module__].apply_rotary_pos_emb(basis, basis, *angles)
    return turned[0].transpose(0, 1).numpy()


def test_every_family_is_tested():
    # The last two are in test_torch_models.py.
    assert {name.split()[0] for name in MODELS} | {"nanogpt", "torch-encoder"} == set(FAMILIES)


@pytest.mark.parametrize("saved", [False, True], ids=["live", "saved"])
@pytest.mark.parametrize("family", MODELS)
def test_matrices_reproduce_the_models_own_layer(torch, tmp_path, family, saved):
    from transformers.activations import ACT2FN

    model = build(torch, family)
    model.save_pretrained(tmp_path, max_shard_size="20KB")
    assert (tmp_path / "model.safetensors.index.json").exists()
    checkpoint = open_checkpoint(tmp_path if saved else model)
    shape = checkpoint.architecture
    weights, X, attended, Z, fed = run(torch, model, family)

    turns = rotations(torch, model, 5) if shape.family.rotary else [np.eye(shape.head_size)] * len(X)
    for head, factors in enumerate(checkpoint.head_factors(1, "QK")):
        queries, keys = (np.einsum("ti,tij->tj", X @ factor, turns) for factor in factors)
        exponentials = np.exp(shape.score_scale(1) * queries @ keys.T)
        exponentials = np.tril(exponentials) if "the causal mask" in shape.family.left_out else exponentials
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


def test_shared_layers_are_in_the_order_of_their_use(torch):
    from transformers import AlbertConfig, AlbertModel

    model = AlbertModel(
        AlbertConfig(**SIZES | dict(num_hidden_layers=5, num_hidden_groups=2, inner_group_num=2))
    )
    used = []
    for name, module in model.named_modules():
        if name.endswith(".ffn"):
            module.register_forward_hook(lambda module, *_: used.append(module.weight.norm().item()))
    model(torch.tensor([[1, 2]]))
    analysis = analyze(model)
    assert analysis.layers == 10 and len(set(used)) == 4
    assert [m.frobenius_norm for m in analysis.matrices if m.kind == "M_in"] == pytest.approx(used)


@pytest.mark.parametrize("family", ["t5 gated", "bart", "whisper"])
def test_an_encoder_is_labelled_and_reads_the_same_alone(torch, family):
    model = build(torch, family)
    whole, alone = analyze(model), analyze(model.encoder)
    assert whole.family.endswith(" encoder") and any("the whole decoder" in each for each in whole.reading)
    assert [m.norm_21 for m in whole.matrices] == [m.norm_21 for m in alone.matrices]
    assert whole.provenance == ("extension" if "gated" in family else "paper")
    with pytest.raises(InputError):
        analyze(model.decoder)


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
