"""Train the reference Transformer on key-value retrieval, certify it, and plot the errors against n.

    python examples/certify_retrieval.py [--width 16 --depth 2] [--out DIR]

It needs torch. DIR gets the plot, and the weights and data of the largest run for `specbound certify`.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter
from safetensors.torch import save_file

from specbound.numerics import ReferenceTransformer, certify

PAIRS = 8
KEY_NOISE = 0.05
TEST_SIZE = 100_000
TARGET_MARGIN = 0.7
NORM_LIMITS = {"qk": 8.0, "v": 2.0, "m": 2.0}
SHRINKAGE = {"qk": 0.0, "v": 0.2, "m": 0.2}


def retrieval_task(n, N, rng):
    """Row 0 holds a key. The 8 other rows hold distinct keys, with a value of +1 or -1 in the last
    coordinate. The label is the value beside the key of row 0.

    Four values are positive and four negative, so neither row 0 nor the mean of the rows depends on the
    label: a model without attention is at chance, whatever its weights.
    """
    words = np.concatenate([np.eye(N - 1), -np.eye(N - 1)]).astype(np.float32)
    stored = rng.random((n, len(words))).argsort(axis=1)[:, :PAIRS]
    values = rng.permuted(np.tile([1, -1], (n, PAIRS // 2)), axis=1)
    asked = np.arange(n), rng.integers(PAIRS, size=n)
    keys = words[np.column_stack([stored[asked], stored])]
    keys += KEY_NOISE * rng.standard_normal(keys.shape, dtype=np.float32)
    X = np.zeros((n, PAIRS + 1, N), np.float32)
    X[..., :-1] = keys / np.linalg.norm(keys, axis=-1, keepdims=True)
    X[:, 1:, :-1] *= 0.8
    X[:, 1:, -1] = 0.6 * values
    return X, values[asked].astype(np.int8)


def train(X, y, depth, *, attention=True, steps=800, seed=0):
    """Adam on a margin loss, keeping the spectra small: the bound pays for norms and for ranks."""
    torch.manual_seed(seed)
    X, y = torch.from_numpy(X), torch.from_numpy(y)
    model = ReferenceTransformer(X.shape[-1], depth)
    for layer in model.layers:
        # From a random or zero W_QK, training often stalls with attention that avoids the right key.
        layer.qk.data = (3.0 if attention else 0.0) * torch.eye(X.shape[-1])
        layer.qk.requires_grad = attention
    optimizer = torch.optim.Adam(model.parameters(), lr=0.03)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(1, 3 * (1 - step / steps)))
    for step in range(1, steps + 1):
        batch = torch.randint(len(y), (128,))
        margins = y[batch] * model(X[batch]) / model.readout.norm()
        optimizer.zero_grad()
        torch.relu(TARGET_MARGIN - margins).square().mean().backward()
        optimizer.step()
        if attention and step % 5 == 0:
            shrink_spectra(model, 5 * schedule.get_last_lr()[0])
        schedule.step()
    return model


@torch.no_grad()
def shrink_spectra(model, step_size):
    for layer in model.layers:
        for kind, W in layer.named_parameters():
            U, sigma, V = torch.linalg.svd(W)
            W.copy_(U * (sigma - SHRINKAGE[kind] * step_size).clamp(0, NORM_LIMITS[kind]) @ V)


@torch.no_grad()
def error_rate(model, X, y):
    outputs = torch.cat([model(batch) for batch in torch.from_numpy(X).split(2_000)])
    return float(np.mean(np.where(outputs.numpy() > 0, 1, -1) != y))


def plot(sizes, certified, tested, baseline, title, path):
    figure = Figure(figsize=(6.4, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.axhline(baseline, color="grey", linestyle=":", label="test error without attention")
    axes.plot(sizes, certified, "o-", label="certified error, $\\delta = 0.05$")
    axes.plot(sizes, tested, "s-", label=f"test error on {TEST_SIZE:,} fresh samples")
    axes.set_xscale("log")
    # Linear near the bottom, so that a test error of 0 is drawn as 0.
    axes.set_yscale("symlog", linthresh=1e-3, linscale=0.5)
    axes.set_xticks(sizes, [f"{n:,}" for n in sizes])
    axes.tick_params(which="minor", length=0)
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:g}%"))
    axes.set(ylim=(-2e-4, 1.3), xlabel="training samples $n$", ylabel="error", title=title)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--width", type=int, default=8, help="N, at least 5 (default 8)")
    parser.add_argument("--depth", type=int, default=1, help="L (default 1)")
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 2_000, 20_000, 200_000], metavar="n")
    parser.add_argument("--out", type=Path, default=Path("build/retrieval"), help="default build/retrieval")
    options = parser.parse_args()
    if options.width < 5 or min(options.depth, *options.sizes) < 1:
        parser.error("the width must be at least 5, and the depth and the sizes at least 1")
    torch.set_num_threads(1)
    rng, sizes = np.random.default_rng(0), sorted(options.sizes)
    test = retrieval_task(TEST_SIZE, options.width, rng)

    certified, tested = [], []
    print(f"{'n':>9}  {'test error':>10}  {'certified':>9}  Theorem 3.1's gap")
    for n in sizes:
        X, y = retrieval_task(n, options.width, rng)
        model = train(X, y, options.depth)
        guarantee = certify(model.state_dict(), (X, y), delta=0.05)
        certified.append(float(guarantee.error_bound))
        tested.append(error_rate(model, *test))
        print(f"{n:>9,}  {tested[-1]:>10.3%}  {certified[-1]:>9.3%}  {guarantee.gap_bound}", flush=True)
    baseline = error_rate(train(X, y, options.depth, attention=False), *test)
    print(f"without attention, at n = {n:,}: test error {baseline:.1%}")

    options.out.mkdir(parents=True, exist_ok=True)
    save_file(model.state_dict(), options.out / "model.safetensors")
    np.savez(options.out / "train.npz", X=X, y=y)
    title = f"Key-value retrieval, $N = {options.width}$, $L = {options.depth}$"
    plot(sizes, certified, tested, baseline, title, options.out / "errors.png")
    print(f"wrote errors.png, model.safetensors and train.npz to {options.out}")


if __name__ == "__main__":
    main()
