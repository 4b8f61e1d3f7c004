"""Where each family of models keeps its sizes and its matrices. A new family is one more entry."""

from collections.abc import Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Names:
    """The modules of a layer, whose tensors are `PREFIX STEM INDEX.MODULE.weight`.

    Query, key and value have one name when they are three blocks of one tensor.
    """

    stem: str
    query: str
    key: str
    value: str
    output: str
    feed_forward: Mapping[str, str]


@dataclass(frozen=True)
class Keys:
    """The keys of config.json. The last two may be absent from the file."""

    layers: str = "num_hidden_layers"
    hidden: str = "hidden_size"
    heads: str = "num_attention_heads"
    activation: str = "hidden_act"
    head_size: str | None = None
    key_heads: str | None = None


@dataclass(frozen=True)
class ModelFamily:
    """`namings` are alternatives. `inputs_first` means stored as (in, out), unlike a torch Linear."""

    title: str
    keys: Keys
    namings: tuple[Names, ...]
    default_activation: str = "gelu"
    inputs_first: bool = False
    rotary: bool = False


_BERT_NAMES = Names(
    "encoder.layer.",
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    {"M_in": "intermediate.dense", "M_out": "output.dense"},
)
_BERT = ModelFamily("BERT", Keys(), (_BERT_NAMES,))
_DISTILBERT = ModelFamily(
    "DistilBERT",
    Keys("n_layers", "dim", "n_heads", "activation"),
    (
        Names(
            "transformer.layer.",
            "attention.q_lin",
            "attention.k_lin",
            "attention.v_lin",
            "attention.out_lin",
            {"M_in": "ffn.lin1", "M_out": "ffn.lin2"},
        ),
    ),
)
_VIT = ModelFamily(
    "ViT",
    Keys(head_size="head_dim"),
    (
        replace(
            _BERT_NAMES,
            query="attention.attention.query",
            key="attention.attention.key",
            value="attention.attention.value",
        ),
        # transformers 5 renames the modules when it loads them.
        Names(
            "layers.",
            "attention.q_proj",
            "attention.k_proj",
            "attention.v_proj",
            "attention.o_proj",
            {"M_in": "mlp.fc1", "M_out": "mlp.fc2"},
        ),
    ),
)
_GPT2 = ModelFamily(
    "GPT-2",
    Keys("n_layer", "n_embd", "n_head", "activation_function"),
    (
        Names(
            "h.",
            "attn.c_attn",
            "attn.c_attn",
            "attn.c_attn",
            "attn.c_proj",
            {"M_in": "mlp.c_fc", "M_out": "mlp.c_proj"},
        ),
    ),
    default_activation="gelu_new",
    inputs_first=True,
)
_LLAMA = ModelFamily(
    "Llama",
    Keys(head_size="head_dim", key_heads="num_key_value_heads"),
    (
        Names(
            "layers.",
            "self_attn.q_proj",
            "self_attn.k_proj",
            "self_attn.v_proj",
            "self_attn.o_proj",
            {"M_gate": "mlp.gate_proj", "M_in": "mlp.up_proj", "M_out": "mlp.down_proj"},
        ),
    ),
    default_activation="silu",
    rotary=True,
)

# By the `model_type` of config.json.
FAMILIES = {
    "bert": _BERT,
    "roberta": replace(_BERT, title="RoBERTa"),
    "xlm-roberta": replace(_BERT, title="XLM-RoBERTa"),
    "distilbert": _DISTILBERT,
    "vit": _VIT,
    "gpt2": _GPT2,
    "llama": _LLAMA,
    "mistral": replace(_LLAMA, title="Mistral"),
    "qwen2": replace(_LLAMA, title="Qwen2"),
}

# Named lists of models on the hub.
PRESETS = {
    "bert-miniatures": tuple(
        f"google/bert_uncased_L-{layers}_H-{hidden}_A-{hidden // 64}"
        for hidden in (128, 256, 512, 768)
        for layers in range(2, 13, 2)
    )
}
