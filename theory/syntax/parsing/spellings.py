"""Every command and character that a formula may hold. Whatever is not listed here is refused."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


_GREEK_NAMES = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
    upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"""
_GREEK_CHARACTERS = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩℓ", _GREEK_NAMES.split(), strict=True))
_VARIANTS = "varepsilon varphi vartheta varrho varsigma varpi varkappa imath jmath hbar"
GREEK = frozenset((*_GREEK_CHARACTERS.values(), *_VARIANTS.split()))

# Unicode characters as the LaTeX that they stand for.
UNICODE = {
    **{character: "\\" + name for character, name in _GREEK_CHARACTERS.items()},
    "ϵ": r"\epsilon", "ϕ": r"\phi", "ϑ": r"\vartheta", "ϱ": r"\varrho", "ς": r"\varsigma", "ϖ": r"\varpi",
    "ϰ": r"\varkappa", "µ": r"\mu", "\u2126": r"\Omega", "∆": r"\Delta",
    "≤": r"\le", "⩽": r"\le", "≦": r"\le", "≥": r"\ge", "⩾": r"\ge", "≧": r"\ge", "≠": r"\ne",
    "≲": r"\lesssim", "≳": r"\gtrsim", "≍": r"\asymp", "≈": r"\approx", "≪": r"\ll", "≔": r"\coloneqq",
    "−": "-", "–": "-", "‐": "-", "·": r"\cdot", "⋅": r"\cdot", "∙": r"\cdot", "×": r"\times", "∗": "*",
    "÷": "/", "∕": "/", "⁄": "/", "′": "'", "’": "'", "∣": "|", "‖": r"\|", "∥": r"\|",
    "√": r"\surd", "∑": r"\sum", "∏": r"\prod", "∫": r"\int", "∧": r"\wedge", "∨": r"\vee",
    "⌈": r"\lceil", "⌉": r"\rceil", "⌊": r"\lfloor", "⌋": r"\rfloor", "⟨": r"\langle", "⟩": r"\rangle",
    "∈": r"\in", "∉": r"\notin", "⊆": r"\subseteq", "⊂": r"\subset", "∪": r"\cup", "∩": r"\cap",
    "⋃": r"\bigcup", "⋂": r"\bigcap", "∞": r"\infty", "…": r"\dots", "⋯": r"\dots", "∀": r"\forall",
    "∃": r"\exists", "→": r"\to", "⇒": r"\implies", "∼": r"\sim", "∇": r"\nabla", "∂": r"\partial",
    "⊤": r"\top", "ᵀ": r"^\top", "∘": r"\circ", "⊙": r"\odot", "⪰": r"\succeq", "⪯": r"\preceq",
    "ℕ": r"\mathbb{N}", "ℤ": r"\mathbb{Z}", "ℝ": r"\mathbb{R}", "𝔼": r"\mathbb{E}", "ℙ": r"\mathbb{P}",
    "𝟙": r"\mathbb{1}",
}  # fmt: skip
# The command for each family of Unicode's mathematical letters, by the words in the letter's name.
UNICODE_FONTS = {
    "MATHEMATICAL BOLD ITALIC": r"\bm", "MATHEMATICAL BOLD": r"\mathbf", "MATHEMATICAL ITALIC": "",
    "MATHEMATICAL SCRIPT": r"\mathcal", "SCRIPT": r"\mathcal",
}  # fmt: skip

# What each accent or font adds to a letter's name.
DECORATIONS = {
    r"\hat": "hat", r"\widehat": "hat", r"\bar": "bar", r"\overline": "bar", r"\underline": "under",
    r"\tilde": "tilde", r"\widetilde": "tilde", r"\check": "check", r"\widecheck": "check", r"\dot": "dot",
    r"\ddot": "ddot", r"\breve": "breve", r"\mathring": "ring", r"\vec": "vec", r"\overrightarrow": "vec",
    r"\mathcal": "cal", r"\mathscr": "scr", r"\mathfrak": "frak", r"\mathsf": "sf", r"\textsf": "sf",
    r"\mathtt": "tt", r"\texttt": "tt", r"\textsc": "sc", r"\mathbf": "bf", r"\textbf": "bf",
    r"\boldsymbol": "bm", r"\bm": "bm", r"\pmb": "bm", r"\mathbold": "bm",
    r"\mathbb": "bb", r"\mathbbm": "bb", r"\mathds": "bb", r"\Bbb": "bb",
}  # fmt: skip
BOLD = ("bf", "bm", "vec")
FONTS = ("cal", "scr", "frak", "sf", "tt", "sc", "bf", "bm", "bb")
# What a script that is one of these signs adds to a letter's name.
MARKS = {
    "*": "star", r"\star": "star", r"\ast": "star", r"\dagger": "dagger", r"\dag": "dagger", "+": "plus",
    "-": "minus", r"\circ": "circ", r"\perp": "perp", r"\bot": "perp", r"\sharp": "sharp", r"\flat": "flat",
    r"\natural": "natural", r"\parallel": "parallel", r"\diamond": "diamond", r"\prime": "'",
}  # fmt: skip
UPRIGHT = (r"\mathrm", r"\mathit", r"\operatorname", r"\mathnormal")
TEXT = (r"\text", r"\textrm", r"\textup", r"\textnormal", r"\textit", r"\mbox", r"\hbox", r"\emph")
FONT_SWITCHES = {
    r"\rm": r"\mathrm", r"\cal": r"\mathcal", r"\bf": r"\mathbf", r"\sf": r"\mathsf", r"\tt": r"\mathtt",
    r"\it": r"\mathit", r"\sc": r"\textsc",
}  # fmt: skip

# Functions that may be applied without brackets. Those of the second list have no laws here.
PREFIXES = ("log", "ln", "exp", "cosh", "sinh", "tanh")
OPAQUE_PREFIXES = ("sin", "cos", "tan", "cot", "arcsin", "arccos", "arctan", "det", "dim", "deg", "lg")
# Words that are operators when they are set upright or typed as plain text.
OPERATOR_WORDS = {
    **{word: word for word in (*PREFIXES, *_words("min max sup inf sqrt abs ceil floor rank"))},
    **dict.fromkeys(("tr", "Tr", "trace", "Trace"), "trace"),
    **dict.fromkeys(("Pr", "Prob"), "P"),
    **dict.fromkeys(("Var", "var"), "Var"),
    **dict.fromkeys(("Cov", "cov"), "Cov"),
    **{word: word for word in ("argmin", "argmax", "lim")},
    "Rank": "rank", "Min": "min", "Max": "max", "Abs": "abs",
}  # fmt: skip
# Words that join the parts of a statement.
CONNECTIVES = {
    "and": ("AND", "and"), "or": ("OR", "or"), "in": ("RELATION", "in"),
    **dict.fromkeys(("if", "when", "for"), ("IF", "if")),
    **dict.fromkeys(("otherwise", "else", "o.w.", "o/w", "elsewhere"), ("SPECIAL", "otherwise")),
    **dict.fromkeys(("such that", "s.t.", "s.t"), ("COLON", ":")),
    **dict.fromkeys(("for all", "for every", "for each", "for any"), ("QUANTIFIER", "forall")),
}  # fmt: skip
PROSE = ("and", "or", "if", "for", "all", "any", "by", "in", "is", "not", "the", "with", "when", "where")
# Words that make a phrase a remark, or a quantity that changes from line to line.
VAGUE = (
    "term",
    "terms",
    "const",
    "constant",
    "something",
    "as",
    "since",
    "using",
    "from",
    "to",
    "then",
    "we",
    "so",
)
# In a subscript these are words even where one of their letters is an index.
LABELS = _words("""min max opt init test train val loss out op tr sq avg lin pop emp est reg err new old obs
    eff ref tot sym low high true std var lip sup inf log exp eps off diag rob adv pre post task base mix erm
    ERM""")

_KINDS = {
    "RELATION": {
        "lt": r"< \lt", "gt": r"> \gt", "eq": "= ==", "ne": r"!= \ne \neq",
        "le": r"<= \le \leq \leqslant \leqq", "ge": r">= \ge \geq \geqslant \geqq",
        "lesssim": r"<~ \lesssim", "gtrsim": r">~ \gtrsim",
        "defines": r":= \coloneqq \coloneq \triangleq \doteq \defeq \eqdef", "defined_by": r"=: \eqqcolon",
        "in": r"\in", "notin": r"\notin", "subset": r"\subset \subseteq", "supset": r"\supset \supseteq",
        "succeq": r"\succeq \succcurlyeq",
        "preceq": r"\preceq \preccurlyeq", "succ": r"\succ", "prec": r"\prec",
        "sim": r"\sim",
        "to": r"-> \to \rightarrow \longrightarrow \nearrow \searrow \uparrow \downarrow",
        "mapsto": r"\mapsto \longmapsto",
        "inexact": r"""\approx \asymp \simeq \ll \gg \propto \equiv \cong \lessapprox \gtrapprox \leftarrow
            \gets \nleq \ngeq \subsetneq \ni \approxeq""",
        "implies": r"\implies \Rightarrow \Longrightarrow",
        "implied_by": r"\impliedby \Leftarrow \Longleftarrow",
        "iff": r"\iff \Leftrightarrow \Longleftrightarrow",
    },
    "COMMA": {",": ",", ";": ";"},
    "COLON": {":": r": \colon \vcentcolon"},
    "MID": {"|": r"\mid"},
    "AND": {"and": r"\land"},
    "OR": {"or": r"\lor"},
    "QUANTIFIER": {"forall": r"\forall", "exists": r"\exists"},
    "SIGN": {"+": "+", "-": "-"},
    "JOINT": {
        "*": r"* \ast", "cdot": r"\cdot \cdotp", "times": r"\times", "/": r"/ \div", "odot": r"\odot",
        "circ": r"\circ", "otimes": r"\otimes", "bullet": r"\bullet",
    },
    "INFIX": {
        "min": r"\wedge", "max": r"\vee", "union": r"\cup", "intersection": r"\cap",
        "without": r"\setminus \backslash",
    },
    "OPEN": {
        "(": r"( \lparen", "[": r"[ \lbrack", "{": r"\{ \lbrace", "|": r"\lvert", "‖": r"\lVert",
        "⌈": r"\lceil", "⌊": r"\lfloor", "⟨": r"\langle",
    },
    "CLOSE": {
        ")": r") \rparen", "]": r"] \rbrack", "}": r"\} \rbrace", "|": r"\rvert", "‖": r"\rVert",
        "⌉": r"\rceil", "⌋": r"\rfloor", "⟩": r"\rangle",
    },
    "BAR": {"|": r"| \vert", "‖": r"\| \Vert \parallel"},
    "OPERATOR": {
        **{name: "\\" + name for name in (*PREFIXES, *OPAQUE_PREFIXES, "min", "max", "sup", "inf", "nabla")},
        "sqrt": r"\surd", "sum": r"\sum", "product": r"\prod",
        "union": r"\bigcup", "intersection": r"\bigcap",
        "P": r"\Pr", "arg": r"\arg", "argmin": r"\argmin", "argmax": r"\argmax", "partial": r"\partial",
        "lim": r"\lim \limsup \liminf",
    },
    "INTEGRAL": {"integral": r"\int"},
    "SPECIAL": {
        "infinity": r"\infty", "ellipsis": r"\dots \ldots \cdots \dotsc \dotsb \dotsm \hdots \vdots \ddots",
        "empty": r"\emptyset \varnothing", "transpose": r"\top \intercal", "plusminus": r"\pm",
    },
    "MARK": {"'": "'"},
    "FACTORIAL": {"!": "!"},
    "OVER": {"fraction": r"\over", "binomial": r"\choose"},
    "NAME": {name: "\\" + name for name in (*GREEK, "angle")},
}  # fmt: skip
# Each spelling that is a token by itself, with the token's kind and text.
SIMPLE = {
    spelling: (kind, text)
    for kind, texts in _KINDS.items()
    for text, spellings in texts.items()
    for spelling in spellings.split()
}
NEGATED = {"eq": "ne", "in": "notin"}

TWO_PARTS = {
    **dict.fromkeys((r"\frac", r"\tfrac", r"\dfrac", r"\cfrac", r"\nicefrac", r"\sfrac"), "fraction"),
    **dict.fromkeys((r"\binom", r"\tbinom", r"\dbinom"), "binomial"),
}
# Each size, and whether it makes its delimiter open or close.
SIZES = {
    r"\left": "OPEN", r"\right": "CLOSE", r"\mleft": "OPEN", r"\mright": "CLOSE", r"\middle": "MID",
    **{
        f"\\{size}{side}": kind
        for size in ("big", "Big", "bigg", "Bigg")
        for side, kind in (("l", "OPEN"), ("r", "CLOSE"), ("", ""), ("m", "MID"))
    },
}  # fmt: skip
# Macros that most papers define in this way. A file's own definition takes their place.
ENCLOSING = {r"\abs": "||", r"\ceil": "⌈⌉", r"\floor": "⌊⌋", r"\norm": "‖‖"}

# Widths in eighteenths of a quad. From `GAP` on, a space between two factors ends a formula.
GAP = 10
SPACES = {
    r"\,": 3, r"\thinspace": 3, r"\:": 4, r"\>": 4, r"\medspace": 4, r"\;": 5,
    r"\thickspace": 5, "\\ ": 6, "~": 6,
    r"\enspace": 9, r"\!": -3, r"\negthinspace": -3, r"\negmedspace": -4, r"\negthickspace": -5,
    **dict.fromkeys((r"\quad", r"\qquad", "\\\\", "&", "$", r"\[", r"\]", r"\(", r"\)", r"\hfill"), 18),
}  # fmt: skip
SPACES_WITH_ARGUMENT = (r"\hspace", r"\phantom", r"\hphantom", r"\mspace")
INVISIBLE = _words(r"""\displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag \qedhere \qed
    \xspace \allowbreak \nobreak \allowdisplaybreaks \displaybreak \mathstrut \strut \relax \protect \/
    \small \footnotesize \normalsize \footnotemark""")
INVISIBLE_WITH_ARGUMENT = (
    r"\label",
    r"\tag",
    r"\vphantom",
    r"\vspace",
    r"\footnote",
    r"\color",
    r"\textcolor",
)
# These print their argument as it is.
TRANSPARENT = _words(r"""\ensuremath \mathop \mathrel \mathbin \mathord \mathopen \mathclose \mathinner \boxed
    \smash \mathclap \mathllap \mathrlap \lefteqn""")
STACKED = {r"\overset": "^", r"\stackrel": "^", r"\underset": "_"}
ALIGNMENTS = _words("aligned split gathered multlined align equation gather multline eqnarray displaymath")

_UNSUPPORTED = {
    r"\mp": ("a choice of signs", "state each sign separately"),
    r"\oplus \ominus \star \bigotimes \bigoplus \bmod \pmod \mod \%": ("an operation without laws here", ""),
    r"\perp \bot": (
        "orthogonality or independence as a sign",
        "write independent(X, Y), or an inner product",
    ),
    r"\iint \iiint \oint": ("an integral over a region", ""),
    r"\ref \eqref \cref \Cref \cite": ("prose in a formula", ""),
}
# What a command that has no reading is called, and what to write instead.
UNSUPPORTED = {command: reason for commands, reason in _UNSUPPORTED.items() for command in commands.split()}

# Words of the claim language that are also called by name in LaTeX, as in `convex(f)`.
CALLED_WORDS = _words("""Sum Product Integral increasing decreasing integer forall implies random independent
    convex concave lipschitz smooth factorial binomial norm inner transpose grad symmetric differentiable""")


def is_letter(name: str) -> bool:
    """Whether the name is one letter, whatever its accents and subscripts."""
    first = name.partition("_")[0].rstrip("'")
    return len(first) == 1 or first in GREEK
