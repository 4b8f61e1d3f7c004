"""The table of docs/sharper-bounds.md: `eval gap --sharp` against Theorem 3.1 in the three regimes."""

from specbound.numerics.bounds.sharp.bound import sharp_bound

SETTING = {"T": 128, "n": 10**10, "delta": "0.05"}
# Depth, width and the three spectral norms. The first has rho = 5, and the others rho = 1.
NETWORKS = ((2, 64, "1", "1", "1"), (12, 768, "1", "0.2", "1"), (1, 100_000, "1", "0.2", "1"))
RANK, FROBENIUS_NORM = 4, 2


def main() -> None:
    columns = (
        "regime",
        "`L`",
        "`N`",
        "`sum`",
        "`integral`",
        "sharp",
        "route",
        "gain on `sum`",
        "on `integral`",
    )
    print(f"| {' | '.join(columns)} |\n{'| --- ' * len(columns)}|")
    for regime in ("rank", "spectral", "Frobenius"):
        for L, N, C_QK, C_V, C_M in NETWORKS:
            p, S = {"rank": (0, RANK), "spectral": (0, N), "Frobenius": (2, FROBENIUS_NORM**2)}[regime]
            network = {"L": L, "N": N, "p": p, "S": S, "C_QK": C_QK, "C_V": C_V, "C_M": C_M}
            bound = sharp_bound({**SETTING, **network}, form="sum")
            paper = [float(bound.baseline), float(bound.routes["theorem-3.1"])]
            values = [
                f"{value:,.0f}" if value >= 100 else f"{value:#.3g}" for value in (*paper, float(bound))
            ]
            gains = [f"{value / float(bound):,.0f}" for value in paper]
            print(f"| {' | '.join([regime, str(L), f'{N:,}', *values, f'`{bound.step}`', *gains])} |")


if __name__ == "__main__":
    main()
