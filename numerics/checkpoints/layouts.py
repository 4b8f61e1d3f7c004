"""How each family names and packs the tensors of a layer."""

from collections.abc import Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Layout:
    """The modules of a layer, whose tensors are `PREFIX STEM INDEX.MODULE.weight`.

    Matrices that are blocks of one tensor have one name. Every tensor under a layer must belong to a module
    named here.
    """

    stem: str
    query: str
    key: str
    value: str
    output: str
    feed_forward: Mapping[str, str]
    left_out: tuple[str, ...]
    """Normalizations, masks and tables of positions: what does not change the matrices."""
    inputs_first: bool = False
    """Stored as (in, out), unlike a torch Linear."""
    packed_by_head: bool = False
    """The fused tensor holds each head's query, key and value in turn, and not all the queries first."""
    title: str | None = None
    activation: str | None = None
    """These two are set where the layout overrules the configuration."""

    @property
    def modules(self) -> tuple[str, ...]:
        return (self.query, self.key, self.value, self.output, *self.feed_forward.values())

    @property
    def is_fused(self) -> bool:
        return self.query == self.key


def _plain(inner: str, outer: str) -> dict[str, str]:
    return {"M_in": inner, "M_out": outer}


def _gated(gate: str, inner: str, outer: str) -> dict[str, str]:
    return {"M_gate": gate, "M_in": inner, "M_out": outer}


def _attention(parent: str, *modules: str) -> tuple[str, str, str, str]:
    query, key, value, output = (f"{parent}.{module}" for module in modules)
    return query, key, value, output


_PROJECTIONS = ("q_proj", "k_proj", "v_proj", "o_proj")
_FC1_FC2 = _plain("mlp.fc1", "mlp.fc2")
_GATE_UP_DOWN = _gated("mlp.gate_proj", "mlp.up_proj", "mlp.down_proj")

BERT = Layout(
    "encoder.layer.",
    *_attention("attention", "self.query", "self.key", "self.value", "output.dense"),
    _plain("intermediate.dense", "output.dense"),
    ("attention.output.LayerNorm", "output.LayerNorm", "attention.self.distance_embedding"),
)
DISTILBERT = Layout(
    "transformer.layer.",
    *_attention("attention", "q_lin", "k_lin", "v_lin", "out_lin"),
    _plain("ffn.lin1", "ffn.lin2"),
    ("sa_layer_norm", "output_layer_norm"),
)
MPNET = Layout(
    "encoder.layer.",
    *_attention("attention.attn", "q", "k", "v", "o"),
    BERT.feed_forward,
    ("attention.LayerNorm", "output.LayerNorm"),
)
ALBERT = Layout(
    "encoder.albert_layer_groups.",
    *_attention("attention", "query", "key", "value", "dense"),
    _plain("ffn", "ffn_output"),
    ("attention.LayerNorm", "full_layer_layer_norm", "attention.distance_embedding"),
)

# transformers 5 renames the modules of vision models when it loads them.
_VISION_ON_DISK = _attention(
    "attention", "attention.query", "attention.key", "attention.value", "output.dense"
)
_VISION_LOADED = _attention("attention", *_PROJECTIONS)
_VIT_NORMS = ("layernorm_before", "layernorm_after")
VIT = (
    Layout("encoder.layer.", *_VISION_ON_DISK, BERT.feed_forward, _VIT_NORMS),
    Layout("layers.", *_VISION_LOADED, _FC1_FC2, _VIT_NORMS),
)
_DINOV2_GAINS = ("norm1", "norm2", "layer_scale1.lambda1", "layer_scale2.lambda1")
_SWIGLU_ON_DISK = _gated("mlp.weights_in", "mlp.weights_in", "mlp.weights_out")
DINOV2 = (
    Layout("encoder.layer.", *_VISION_ON_DISK, _FC1_FC2, _DINOV2_GAINS),
    Layout("encoder.layer.", *_VISION_LOADED, _FC1_FC2, _DINOV2_GAINS),
    Layout("encoder.layer.", *_VISION_ON_DISK, _SWIGLU_ON_DISK, _DINOV2_GAINS, activation="silu"),
    Layout("encoder.layer.", *_VISION_LOADED, _GATE_UP_DOWN, _DINOV2_GAINS, activation="silu"),
)

GPT2 = Layout(
    "h.",
    *_attention("attn", "c_attn", "c_attn", "c_attn", "c_proj"),
    _plain("mlp.c_fc", "mlp.c_proj"),
    ("ln_1", "ln_2", "attn.bias", "attn.masked_bias"),
    inputs_first=True,
)
NANOGPT = replace(GPT2, inputs_first=False, title="nanoGPT")
OPT = Layout(
    "layers.",
    *_attention("self_attn", "q_proj", "k_proj", "v_proj", "out_proj"),
    _plain("fc1", "fc2"),
    ("self_attn_layer_norm", "final_layer_norm"),
)
_LLAMA_NORMS = ("input_layernorm", "post_attention_layernorm")
GPT_NEOX = Layout(
    "layers.",
    *_attention("attention", "query_key_value", "query_key_value", "query_key_value", "dense"),
    _plain("mlp.dense_h_to_4h", "mlp.dense_4h_to_h"),
    (*_LLAMA_NORMS, "attention.bias", "attention.masked_bias", "attention.rotary_emb.inv_freq"),
    packed_by_head=True,
)
LLAMA = Layout(
    "layers.",
    *_attention("self_attn", *_PROJECTIONS),
    _GATE_UP_DOWN,
    (*_LLAMA_NORMS, "self_attn.rotary_emb.inv_freq"),
)
QWEN3 = replace(LLAMA, left_out=(*LLAMA.left_out, "self_attn.q_norm", "self_attn.k_norm"))
GEMMA2 = replace(LLAMA, left_out=(*LLAMA.left_out, "pre_feedforward_layernorm", "post_feedforward_layernorm"))
PHI3 = Layout(
    "layers.",
    *_attention("self_attn", "qkv_proj", "qkv_proj", "qkv_proj", "o_proj"),
    _gated("mlp.gate_up_proj", "mlp.gate_up_proj", "mlp.down_proj"),
    LLAMA.left_out,
)

# An encoder that was taken out of its model has the shorter stem.
BART_ENCODER = (replace(OPT, stem="encoder.layers."), OPT)
_T5_BLOCK = "layer.1.DenseReluDense"
T5_ENCODER = tuple(
    Layout(
        stem,
        *_attention("layer.0.SelfAttention", "q", "k", "v", "o"),
        feed_forward,
        ("layer.0.layer_norm", "layer.1.layer_norm", "layer.0.SelfAttention.relative_attention_bias"),
    )
    for stem in ("encoder.block.", "block.")
    for feed_forward in (
        _plain(f"{_T5_BLOCK}.wi", f"{_T5_BLOCK}.wo"),
        _gated(f"{_T5_BLOCK}.wi_0", f"{_T5_BLOCK}.wi_1", f"{_T5_BLOCK}.wo"),
    )
)

TORCH_ENCODER = Layout(
    "layers.",
    *_attention("self_attn", "in_proj_weight", "in_proj_weight", "in_proj_weight", "out_proj"),
    _plain("linear1", "linear2"),
    ("norm1", "norm2"),
    title="nn.TransformerEncoder",
)


def weight_of(module: str) -> str:
    """torch's own attention holds its fused weight directly, with no module around it."""
    return module if module.endswith("_weight") else f"{module}.weight"
