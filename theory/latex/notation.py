"""The LaTeX of those symbols of the derivation that do not print well by rule.

`#1`, `#2`, ... stand for a family's arguments. A key that ends in ">=1" is for an indicator, and says
how to write that it is at least 1.
"""

NOTATION = {
    "rows": r"\lvert #1 \rvert",
    "radius": r"\lVert #1 \rVert_{2\to\infty}",
    "within>=1": r"#1 \in \mathbb{R}^{#2 \times #3}",
    "member>=1": r"#1 \in #2",
    "norm": r"\lVert #1 \rVert_{2}",
    "energy": r"\lVert #1 \rVert_{F}^{2}",
    "schatten": r"S_{#2}(#1)",
    "sigma": r"\sigma_{#2}(#1)",
    "head": r"\mathrm{head}_{#2}(#1)",
    "tail": r"\mathrm{tail}_{#2}(#1)",
    "positive": r"\mathbf{1}[#1 > 0]",
    "Plus": r"#1 \oplus #2",
    "Times": r"#1 \circ #2",
    "logN": r"\log \mathcal{N}_{#2}(#1, #3)",
    "logNet": r"\log \mathcal{N}_{\mathrm{op}}(#1, #2)",
    "packing": r"\mathcal{M}_{#2}(#1, #3)",
}
