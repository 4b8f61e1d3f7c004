"""Each family of models: where it keeps its sizes, and what the proxy leaves out of it.

A new family is one more entry here and, if it names its tensors in a new way, one in `layouts.py`.
"""

from dataclasses import dataclass, replace

from specbound.numerics.checkpoints import layouts
from specbound.numerics.checkpoints.layouts import Layout


@dataclass(frozen=True)
class ConfigKeys:
    """The keys of config.json. The first `activation` present counts, and the last three may be absent."""

    layers: str = "num_hidden_layers"
    hidden: str = "hidden_size"
    heads: str = "num_attention_heads"
    activation: tuple[str, ...] = ("hidden_act",)
    head_size: str | None = None
    key_heads: str | None = None
    squared_score_divisor: str | None = None


@dataclass(frozen=True)
class ModelFamily:
    """`layouts` are alternatives, the likeliest first.

    `left_out` is what the proxy ignores beyond embeddings, residual connections, normalization and biases.
    """

    title: str
    keys: ConfigKeys
    layouts: tuple[Layout, ...]
    default_activation: str = "gelu"
    left_out: tuple[str, ...] = ()
    rotary: bool = False
    scales_scores: bool = True
    shares_layers: bool = False


_MASK = "the causal mask"
_DECODER = "the whole decoder, with its cross-attention"
_POSITION_BIAS = "the bias that relative positions add to the scores"

_BERT = ModelFamily("BERT", ConfigKeys(), (layouts.BERT,))
_VIT = ModelFamily("ViT", ConfigKeys(head_size="head_dim"), layouts.VIT)
_GPT2 = ModelFamily(
    "GPT-2",
    ConfigKeys("n_layer", "n_embd", "n_head", ("activation_function",)),
    (layouts.GPT2, layouts.NANOGPT),
    default_activation="gelu_new",
    left_out=(_MASK,),
)
_LLAMA = ModelFamily(
    "Llama",
    ConfigKeys(head_size="head_dim", key_heads="num_key_value_heads"),
    (layouts.LLAMA,),
    default_activation="silu",
    left_out=(_MASK,),
    rotary=True,
)
_GEMMA = replace(_LLAMA, title="Gemma", default_activation="gelu_pytorch_tanh")
_BART = ModelFamily(
    "BART encoder",
    ConfigKeys("encoder_layers", "d_model", "encoder_attention_heads", ("activation_function",)),
    layouts.BART_ENCODER,
    left_out=(_DECODER,),
)

# By the `model_type` of config.json. The last two have no such file, so their names are ours.
FAMILIES = {
    # A BERT configuration also describes an nn.TransformerEncoder.
    "bert": replace(_BERT, layouts=(layouts.BERT, layouts.TORCH_ENCODER)),
    "roberta": replace(_BERT, title="RoBERTa"),
    "xlm-roberta": replace(_BERT, title="XLM-RoBERTa"),
    "camembert": replace(_BERT, title="CamemBERT"),
    "electra": replace(_BERT, title="ELECTRA"),
    "distilbert": ModelFamily(
        "DistilBERT", ConfigKeys("n_layers", "dim", "n_heads", ("activation",)), (layouts.DISTILBERT,)
    ),
    "mpnet": ModelFamily("MPNet", ConfigKeys(), (layouts.MPNET,), left_out=(_POSITION_BIAS,)),
    "albert": ModelFamily(
        "ALBERT",
        ConfigKeys(),
        (layouts.ALBERT,),
        default_activation="gelu_new",
        left_out=("the sharing of weights between layers, so each use of a matrix counts anew",),
        shares_layers=True,
    ),
    "vit": _VIT,
    "deit": replace(_VIT, title="DeiT"),
    "dinov2": replace(
        _VIT,
        title="DINOv2",
        layouts=layouts.DINOV2,
        left_out=("LayerScale, the learned gain on each channel of a block's output",),
    ),
    "gpt2": _GPT2,
    "opt": ModelFamily(
        "OPT",
        ConfigKeys(activation=("activation_function",)),
        (layouts.OPT,),
        default_activation="relu",
        left_out=(_MASK,),
    ),
    "gpt_neox": ModelFamily(
        "GPT-NeoX",
        ConfigKeys(),
        (layouts.GPT_NEOX,),
        left_out=(
            _MASK,
            "that attention and feed-forward may run side by side, so they count as in sequence",
        ),
        rotary=True,
    ),
    "llama": _LLAMA,
    "mistral": replace(_LLAMA, title="Mistral"),
    "qwen2": replace(_LLAMA, title="Qwen2"),
    "qwen3": replace(
        _LLAMA,
        title="Qwen3",
        layouts=(layouts.QWEN3,),
        left_out=(_MASK, "the normalization of each query and key, which undoes the scale of QK"),
    ),
    "gemma": _GEMMA,
    "gemma2": replace(
        _GEMMA,
        title="Gemma 2",
        keys=replace(
            _GEMMA.keys, activation=("hidden_activation",), squared_score_divisor="query_pre_attn_scalar"
        ),
        layouts=(layouts.GEMMA2,),
        left_out=(_MASK, "the soft cap on the scores"),
    ),
    "phi3": replace(_LLAMA, title="Phi-3", layouts=(layouts.PHI3,)),
    "t5": ModelFamily(
        "T5 encoder",
        ConfigKeys("num_layers", "d_model", "num_heads", ("dense_act_fn", "feed_forward_proj"), "d_kv"),
        layouts.T5_ENCODER,
        default_activation="relu",
        left_out=(_DECODER, _POSITION_BIAS),
        scales_scores=False,
    ),
    "bart": _BART,
    "whisper": replace(
        _BART, title="Whisper encoder", left_out=(_DECODER, "the two convolutions at the input")
    ),
    "nanogpt": replace(_GPT2, title="nanoGPT", default_activation="gelu"),
    "torch-encoder": ModelFamily(
        "nn.TransformerEncoder",
        ConfigKeys("num_layers", "d_model", "nhead", ("activation",)),
        (layouts.TORCH_ENCODER,),
        default_activation="relu",
    ),
}

# Named lists of models on the hub.
PRESETS = {
    "bert-miniatures": tuple(
        f"google/bert_uncased_L-{layers}_H-{hidden}_A-{hidden // 64}"
        for hidden in (128, 256, 512, 768)
        for layers in range(2, 13, 2)
    )
}
