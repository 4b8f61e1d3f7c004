"""Models written in plain torch, and checkpoints as training scripts save them."""

import argparse
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest

from specbound import InputError
from specbound.numerics.checkpoints.sources import open_checkpoint
from specbound.numerics.proxy.analysis import analyze

ENCODER_CONFIG = {"model_type": "torch-encoder", "num_layers": 2, "d_model": 12, "nhead": 3}


@pytest.fixture(scope="module")
def torch(require):
    require(find_spec("torch"), "torch")
    import torch

    return torch


@pytest.fixture
def encoder(torch):
    torch.manual_seed(0)
    layer = torch.nn.TransformerEncoderLayer(12, 3, 20, dropout=0)
    model = torch.nn.TransformerEncoder(layer, 2, enable_nested_tensor=False).double().eval()
    for name, parameter in model.requires_grad_(False).named_parameters():
        parameter.zero_() if name.endswith("bias") else parameter.normal_(std=0.4)
    return model


def norms(analysis):
    return [matrix.norm_21 for matrix in analysis.matrices]


def attention(checkpoint, X):
    """The second layer's attention block, from the extracted matrices."""
    total = 0
    for (Q, K), (V, O) in zip(*(checkpoint.head_factors(1, kind) for kind in ("QK", "V_tilde")), strict=True):
        weights = np.exp(checkpoint.architecture.score_scale(1) * X @ Q @ (X @ K).T)
        total += weights / weights.sum(axis=1, keepdims=True) @ X @ V @ O.T
    return total


def test_matrices_reproduce_a_torch_encoders_layer(torch, encoder):
    checkpoint, layer, X = open_checkpoint(encoder), encoder.layers[1], torch.randn(5, 12).double()
    assert attention(checkpoint, X.numpy()) == pytest.approx(layer.self_attn(X, X, X)[0].numpy())
    M_in, M_out = (checkpoint.feed_forward(1, kind) for kind in ("M_in", "M_out"))
    assert np.maximum(X.numpy() @ M_in, 0) @ M_out == pytest.approx(layer._ff_block(X).numpy())


def test_a_torch_encoders_activation(torch, encoder):
    assert (analyze(encoder).family, analyze(encoder).L_phi) == ("nn.TransformerEncoder", 1)
    encoder.layers[0].activation = torch.nn.GELU()
    with pytest.raises(InputError, match="differ in width, heads or activation"):
        analyze(encoder)
    encoder.layers[1].activation = torch.nn.functional.gelu
    assert analyze(encoder).L_phi == 1.13


def test_a_saved_torch_encoder_needs_its_heads(torch, encoder, tmp_path):
    torch.save(encoder.state_dict(), tmp_path / "model.pt")
    torch.save({}, tmp_path / "optimizer.pt")
    with pytest.raises(InputError, match="does not store its number of heads"):
        analyze(tmp_path)
    as_bert = {"model_type": "bert", "num_hidden_layers": 2, "hidden_size": 12, "num_attention_heads": 3}
    for config in (ENCODER_CONFIG, as_bert):
        analysis = analyze(tmp_path, config=config)
        assert (analysis.family, norms(analysis)) == ("nn.TransformerEncoder", norms(analyze(encoder)))


@pytest.mark.parametrize("wrapper", ["module", "model", "state_dict"])
def test_what_training_scripts_save_beside_the_weights(torch, encoder, tmp_path, wrapper):
    extras = {"args": argparse.Namespace(lr=0.1), "best": np.float32(0.5), "step": np.int64(3)}
    torch.save({wrapper: encoder.state_dict(), **extras}, tmp_path / "last.ckpt")
    allowed = set(torch.serialization.get_safe_globals())
    assert norms(analyze(tmp_path, config=ENCODER_CONFIG)) == norms(analyze(encoder))
    assert set(torch.serialization.get_safe_globals()) == allowed


def test_other_numpy_objects_are_not_loaded(torch, encoder, tmp_path):
    torch.save({"model": encoder.state_dict(), "notes": np.array([{}])}, tmp_path / "model.pt")
    with pytest.raises(InputError, match="Python objects other than tensors"):
        analyze(tmp_path, config=ENCODER_CONFIG)


def test_nanogpt(torch, encoder, tmp_path):
    """Its layer is four Linears, with queries, keys and values stacked as in torch's own attention."""
    sizes = {"n_layer": 2, "n_head": 3, "n_embd": 12, "bias": False}
    model = torch.nn.ModuleDict({"h": torch.nn.ModuleList()})
    for layer in encoder.layers:
        stacked = torch.nn.Linear(12, 36, bias=False)
        stacked.weight = layer.self_attn.in_proj_weight
        attn = torch.nn.ModuleDict({"c_attn": stacked, "c_proj": layer.self_attn.out_proj})
        mlp = torch.nn.ModuleDict({"c_fc": layer.linear1, "c_proj": layer.linear2})
        model.h.append(torch.nn.ModuleDict({"ln_1": layer.norm1, "attn": attn, "mlp": mlp}))
    model.config = SimpleNamespace(**sizes)
    state = model.state_dict(prefix="_orig_mod.transformer.")
    torch.save({"model": state, "model_args": sizes, "best_val_loss": torch.ones(())}, tmp_path / "ckpt.pt")
    as_gpt2 = analyze(tmp_path / "ckpt.pt", config={"model_type": "gpt2", **sizes})
    for analysis in (analyze(model), analyze(tmp_path), as_gpt2):
        assert (analysis.family, analysis.L_phi) == ("nanoGPT", 1.13)
        assert norms(analysis) == norms(analyze(encoder))


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    "wrap",
    [
        lambda utils, module, name: utils.parametrizations.spectral_norm(module, name),
        lambda utils, module, name: utils.spectral_norm(module, name),
        lambda utils, module, name: utils.parametrizations.weight_norm(module, name),
        lambda utils, module, name: utils.parametrizations.weight_norm(module, name, dim=1),
        lambda utils, module, name: utils.weight_norm(module, name, dim=None),
        lambda utils, module, name: utils.prune.l1_unstructured(module, name, 0.5),
    ],
)
def test_a_computed_weight_is_the_one_that_the_module_uses(torch, encoder, wrap):
    import torch.nn.utils.prune

    layer, X = encoder.layers[1], torch.randn(5, 12).double()
    wrap(torch.nn.utils, layer.linear1, "weight")
    wrap(torch.nn.utils, layer.self_attn, "in_proj_weight")
    for parameter in encoder.eval().requires_grad_(False).parameters():
        parameter.mul_(1 + torch.rand_like(parameter))
    checkpoint = open_checkpoint(encoder)
    assert X.numpy() @ checkpoint.feed_forward(1, "M_in") == pytest.approx(layer.linear1(X).numpy())
    assert attention(checkpoint, X.numpy()) == pytest.approx(layer.self_attn(X, X, X)[0].numpy())


def test_another_parametrization_is_refused(torch, encoder):
    torch.nn.utils.parametrizations.orthogonal(encoder.layers[1].linear1)
    with pytest.raises(InputError, match="linear1.parametrizations.weight.* may change its weights"):
        analyze(encoder)
