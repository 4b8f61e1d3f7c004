"""What the commands and characters of typeset mathematics mean."""

_GREEK_NAMES = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
    upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"""
_GREEK_CHARACTERS = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩℓ", _GREEK_NAMES.split(), strict=True))
GREEK = {name: name for name in (*_GREEK_CHARACTERS.values(), "varphi", "vartheta", "varrho", "varsigma")}
GREEK["varepsilon"] = "epsilon"

# Unicode characters as the LaTeX that they stand for.
UNICODE = {
    **{character: "\\" + name for character, name in _GREEK_CHARACTERS.items()},
    "≤": r"\le", "⩽": r"\le", "≦": r"\le", "≥": r"\ge", "⩾": r"\ge", "≧": r"\ge", "≠": r"\ne",
    "≲": r"\lesssim", "≳": r"\gtrsim", "≍": r"\asymp", "≈": r"\approx", "≪": r"\ll", "≔": r"\coloneqq",
    "−": "-", "–": "-", "‐": "-", "·": "*", "⋅": "*", "∙": "*", "×": "*", "∗": "*",
    "÷": "/", "∕": "/", "⁄": "/", "′": "'", "’": "'", "∣": "|", "‖": r"\|", "∆": r"\Delta",
    "√": r"\surd", "∑": r"\sum", "∏": r"\prod", "∫": r"\int", "∧": r"\wedge", "∨": r"\vee",
    "⌈": r"\lceil", "⌉": r"\rceil", "⌊": r"\lfloor", "⌋": r"\rfloor", "∈": r"\in", "∞": r"\infty",
    "…": r"\dots", "∀": r"\forall", "ℕ": r"\mathbb{N}", "ℤ": r"\mathbb{Z}", "ℝ": r"\mathbb{R}",
}  # fmt: skip

ACCENTS = {
    r"\hat": "hat", r"\widehat": "hat", r"\bar": "bar", r"\overline": "bar", r"\underline": "under",
    r"\tilde": "tilde", r"\widetilde": "tilde", r"\check": "check",
    r"\mathcal": "cal", r"\mathscr": "scr", r"\mathfrak": "frak", r"\mathsf": "sf",
}  # fmt: skip
UPRIGHT = (
    r"\mathrm",
    r"\text",
    r"\textrm",
    r"\textup",
    r"\textnormal",
    r"\mathit",
    r"\operatorname",
    r"\mbox",
)
FONT_SWITCHES = {r"\rm": r"\mathrm", r"\cal": r"\mathcal"}

# Functions that may be applied without brackets, and those that are called as in the claim language.
PREFIXES = ("log", "ln", "exp", "cosh", "sinh", "tanh")
CALLS = ("min", "max", "Min", "Max", "sqrt", "abs", "Abs", "ceil", "floor", "Sum", "Product", "Integral",
         "increasing", "decreasing", "integer", "forall", "implies")  # fmt: skip
PROSE = ("and", "or", "if", "for", "all", "any", "by", "in", "is", "not", "the", "with", "when", "where")
# Before a bracket, these letters are far more often a function than a factor.
FUNCTION_LETTERS = ("f", "g", "h", "o", "O", "Omega", "Theta", "Gamma", "Phi", "phi", "varphi", "psi", "zeta")

_KINDS = {
    "RELATION": {
        "<": "<", ">": ">", "=": "==", "<=": "<=", ">=": ">=", "==": "==", "!=": "!=", "<~": "<~", ">~": ">~",
        ":=": "==", r"\coloneqq": "==", r"\coloneq": "==", r"\triangleq": "==",
        r"\lt": "<", r"\gt": ">",
        r"\le": "<=", r"\leq": "<=", r"\leqslant": "<=", r"\leqq": "<=", r"\ne": "!=", r"\neq": "!=",
        r"\ge": ">=", r"\geq": ">=", r"\geqslant": ">=", r"\geqq": ">=", r"\lesssim": "<~", r"\gtrsim": ">~",
    },
    "IN": {r"\in": "in"},
    "COMMA": {",": ",", ";": ","},
    "SIGN": {"+": "+", "-": "-"},
    "FACTOR": {"*": "*", r"\cdot": "*", r"\times": "*", "/": "/", r"\div": "/"},
    "LATTICE": {r"\wedge": "min", r"\vee": "max"},
    "OPEN": {"(": "(", "[": "[", r"\lbrack": "[", r"\{": "{", r"\lbrace": "{", r"\lvert": "|",
             r"\lceil": "ceil", r"\lfloor": "floor"},
    "CLOSE": {")": "(", "]": "[", r"\rbrack": "[", r"\}": "{", r"\rbrace": "{", r"\rvert": "|",
              r"\rceil": "ceil", r"\rfloor": "floor"},
    "BAR": {"|": "|", r"\vert": "|"},
    "PREFIX": {r"\surd": "sqrt", **{"\\" + name: name for name in PREFIXES}},
    "CALL": {r"\min": "min", r"\max": "max"},
    "BIG": {r"\sum": "sum", r"\prod": "product"},
    "INTEGRAL": {r"\int": "integral"},
    "SYMBOL": {r"\infty": "infinity", r"\dots": "...", r"\ldots": "...", r"\cdots": "..."},
    "OVER": {r"\over": "/"},
    "NAME": {"\\" + command: name for command, name in GREEK.items()},
}  # fmt: skip
# Each spelling with the terminal of latex.lark that it is, and that terminal's value.
TERMINALS = {text: (kind, value) for kind, values in _KINDS.items() for text, value in values.items()}

FRACTIONS = (r"\frac", r"\tfrac", r"\dfrac", r"\cfrac", r"\nicefrac", r"\sfrac")
SIZES = {
    r"\left": "OPEN",
    r"\right": "CLOSE",
    r"\mleft": "OPEN",
    r"\mright": "CLOSE",
    r"\middle": "",
    **{
        f"\\{size}{side}": kind
        for size in ("big", "Big", "bigg", "Bigg")
        for side, kind in (("l", "OPEN"), ("r", "CLOSE"), ("", ""), ("m", ""))
    },
}
# Macros that most papers define in this way. A file's own definition takes their place.
ENCLOSING = {r"\abs": "|", r"\ceil": "ceil", r"\floor": "floor"}
THIN_SPACES = (r"\,", r"\;", r"\:", r"\!", r"\ ", r"\>", "~", r"\thinspace", r"\enspace")
# These may stand beside an operator, but between two factors they mean that one formula has ended.
WIDE_SPACES = (r"\quad", r"\qquad", "\\\\", "&", "$", r"\[", r"\]", r"\(", r"\)")
INVISIBLE = (r"\displaystyle", r"\textstyle", r"\limits", r"\nolimits", r"\nonumber", r"\notag", r"\qedhere",
             r"\ensuremath", r"\xspace", r"\allowbreak", r"\mathop", r"\boxed", r"\qed")  # fmt: skip
INVISIBLE_WITH_ARGUMENT = (r"\label", r"\tag", r"\hspace", r"\phantom", r"\hphantom", r"\vphantom", r"\color",
                           r"\textcolor")  # fmt: skip
STACKED = (r"\overset", r"\underset", r"\stackrel")

_ADVICE = {
    r"\| \lVert \Vert \norm": "norms are not supported; give the norm a name, such as W, and assume W >= 0",
    r"\asymp": r"state the two directions separately, each with \lesssim",
    r"\approx \sim \simeq \ll \gg \propto": r"this relation has no exact meaning; use \le or \lesssim",
    r"\mathbf \boldsymbol \bm \vec \langle \top": "vectors and matrices are not supported, only real numbers",
    r"\forall": "state the range as an assumption; for a family write forall(k, 1 <= k <= L, C[k] > 0)",
    r"\sup \inf \lim": "suprema, infima and limits are not supported",
    r"\lg": r"the base of \lg is ambiguous; write \log_2 or \log_{10}",
    r"\land \lor": r"state each condition or case by itself; a minimum is \wedge and a maximum \vee",
    r"\pm \mp": "state each sign separately",
    r"\binom": "binomial coefficients are not supported; write a product",
    "!": r"factorials are not supported; write a product, or \ne for an inequation",
}
ADVICE = {spelling: advice for spellings, advice in _ADVICE.items() for spelling in spellings.split()}
