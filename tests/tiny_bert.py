"""Small checkpoints in BERT's layout with chosen spectra. Tests load this file with `runpy`."""

import json

import numpy as np
from safetensors.numpy import save_file

MODULES = {
    "Q": "attention.self.query",
    "K": "attention.self.key",
    "V": "attention.self.value",
    "O": "attention.output.dense",
    "M_in": "intermediate.dense",
    "M_out": "output.dense",
}


class TinyBert:
    """Each stored matrix has the singular values `scale * i^-decay`."""

    def __init__(self, layers=2, hidden=12, heads=3, width=20, scale=2.0, decay=0.3):
        self.layers, self.hidden, self.heads = layers, hidden, heads
        self.config = {
            "model_type": "bert",
            "num_hidden_layers": layers,
            "hidden_size": hidden,
            "num_attention_heads": heads,
            "intermediate_size": width,
            "hidden_act": "gelu",
        }
        rng, self.tensors = np.random.default_rng(0), {}
        for layer in range(layers):
            for part in MODULES:
                shape = {"M_in": (width, hidden), "M_out": (hidden, width)}.get(part, (hidden, hidden))
                left, _, right = np.linalg.svd(rng.normal(size=shape), full_matrices=False)
                self[layer, part] = left * scale * np.arange(1.0, min(shape) + 1) ** -decay @ right

    @staticmethod
    def name(layer, part):
        return f"bert.encoder.layer.{layer}.{MODULES[part]}.weight"

    def __getitem__(self, place):
        return self.tensors[self.name(*place)]

    def __setitem__(self, place, values):
        self.tensors[self.name(*place)] = np.ascontiguousarray(values)

    def save(self, folder, shards=1):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "config.json").write_text(json.dumps(self.config, indent=2))
        if shards == 1:
            save_file(self.tensors, folder / "model.safetensors")
            return folder
        # Dealt out in turn, so that no shard holds a whole layer.
        files = [f"model-{k + 1:05}-of-{shards:05}.safetensors" for k in range(shards)]
        homes = {name: files[k % shards] for k, name in enumerate(self.tensors)}
        for file in files:
            save_file({name: self.tensors[name] for name in homes if homes[name] == file}, folder / file)
        (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": homes}, indent=2))
        return folder
