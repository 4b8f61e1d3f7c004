"""Matching a checkpoint's tensors to a layout, so that none under a layer goes unexplained."""

import re
from collections.abc import Mapping

from specbound import InputError
from specbound.numerics.checkpoints.architecture import Architecture
from specbound.numerics.checkpoints.layouts import Layout, weight_of
from specbound.numerics.checkpoints.tensors import Tensor

MERGE_ADVICE = (
    "merge it into the weights (with PEFT, merge_and_unload) and save them in a folder of their own"
)
# Low-rank factors may be stored under another prefix than the weights that they change.
_ADAPTER = re.compile(r"\d+\..*(lora_|ia3_l|adapter)")
# Early BERT files call a normalization's parameters gamma and beta.
_LEFT_OUT_ENDINGS = ("", ".weight", ".bias", ".gamma", ".beta")


def find_layout(model: str, architecture: Architecture, tensors: Mapping[str, Tensor]) -> tuple[str, Layout]:
    """The prefix of the tensors' names, which depends on the class that saved them, and their layout."""
    family = architecture.family
    for name in tensors:
        if any(_ADAPTER.match(name.partition(layout.stem)[2]) for layout in family.layouts):
            raise InputError(f"{model}: {name!r} belongs to an adapter; {MERGE_ADVICE}")

    def in_first_layer(layout: Layout, module: str) -> str:
        return f"{layout.stem}{architecture.stored_layers[0]}.{weight_of(module)}"

    def fit(candidate: tuple[str, Layout]) -> tuple[float, bool]:
        """The share of the layout's matrices that are there, and whether they face the right way."""
        prefix, layout = candidate
        present = [prefix + in_first_layer(layout, module) in tensors for module in layout.modules]
        shape = tensors[prefix + in_first_layer(layout, layout.query)].shape
        inputs = shape[:1] if layout.inputs_first else shape[-1:]
        return sum(present) / len(present), inputs == (architecture.hidden,)

    candidates = [
        (name.removesuffix(ending), layout)
        for layout in family.layouts
        for ending in [in_first_layer(layout, layout.query)]
        for name in tensors
        if f".{name}".endswith(f".{ending}")
    ]
    if not candidates:
        expected = in_first_layer(family.layouts[0], family.layouts[0].query)
        near = [name for name in tensors if expected.removesuffix("weight") in name]
        raise InputError(
            f"{model}: the configuration says {family.title}, but none of the {len(tensors)} tensors ends in "
            f"{expected!r}" + (f"; {near[0]!r} stores it in a way that is not understood" if near else "")
        )
    prefix, layout = max(candidates, key=fit)
    prefixes = [each for each, other in candidates if other is layout]
    if len(prefixes) > 1:
        raise InputError(
            f"{model} holds several models, under {prefixes[0]!r} and {prefixes[1]!r}; save them separately"
        )
    return prefix, layout


def refuse_unexplained(
    model: str, architecture: Architecture, prefix: str, layout: Layout, tensors: Mapping[str, Tensor]
) -> None:
    """A scale, a mask or an update that we do not know would make the model another than the one analyzed."""
    weights = {weight_of(module) for module in layout.modules}
    explained = weights | {weight.removesuffix("weight") + "bias" for weight in weights}
    explained |= {module + ending for module in layout.left_out for ending in _LEFT_OUT_ENDINGS}
    layers = set(architecture.stored_layers)
    index_parts = len(architecture.stored_layers[0].split("."))
    for name in tensors:
        if not name.startswith(prefix + layout.stem):
            continue
        parts = name.removeprefix(prefix + layout.stem).split(".")
        layer, inside = ".".join(parts[:index_parts]), ".".join(parts[index_parts:])
        if layer not in layers:
            raise InputError(
                f"{model}: the configuration gives {architecture.layers} layers, "
                f"but the weights hold {name!r}"
            )
        if inside not in explained:
            raise InputError(
                f"{model}: {name!r} is no part of a layer of {layout.title or architecture.family.title}, "
                "and may change its weights; fold it into them (dequantize, merge), or else remove it"
            )
