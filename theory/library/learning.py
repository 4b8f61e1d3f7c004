"""The vocabulary of models, samples and events: each symbol's sorts, and what it means.

- A *sample* Z is n >= 1 sequences of T >= 1 tokens, each sequence with a real label. A token is a row with
  finitely many nonzero entries.
- A *model* f is a continuous real function of a sequence, and a *model class* F is a nonempty compact set of
  them. The derivation that uses these sorts says which functions, and in which topology.
- A *task* P is a Borel distribution of labelled sequences of T tokens with bounded rows, a sample size
  n >= 1, and a loss. The loss is a bounded nonnegative Borel function of a label and any real output, and
  is Lipschitz in the output, with one constant for all labels.
- An *event* is an analytic set of samples, which every Borel distribution can measure. An event that says
  "for some model in F" is the projection of a Borel set, and so is analytic. Events have a sort of their own
  because an arbitrary formula about a sample need not be measurable.

Borel sets and supports are those of the Euclidean distance. It is separable, so a support has probability 1.
"""

from specbound.theory.library.classes import DATA_SET
from specbound.theory.logic.sorts import FORMULA, REAL
from specbound.theory.logic.terms import Family, Term, forall, var

SAMPLE, MODEL, MODEL_CLASS, TASK, EVENT = "sample", "model", "model_class", "task", "event"

F, P, Z, f = var("F", MODEL_CLASS), var("P", TASK), var("Z", SAMPLE), var("f", MODEL)

size = Family("size", SAMPLE, REAL)  # n
length = Family("length", SAMPLE, REAL)  # T
inputs = Family("inputs", SAMPLE, DATA_SET)  # all nT tokens
output = Family("output", MODEL, SAMPLE, DATA_SET)  # n rows of one entry, the value on each sequence

contains = Family("contains", MODEL_CLASS, MODEL, FORMULA)
# [F, Z, e]: log of the fewest data sets that come within e of every output on Z
logOut = Family("logOut", MODEL_CLASS, SAMPLE, REAL, REAL)
# [F, P, e]: log of the fewest Borel functions of a sequence that come within e of every model of F, on the
# whole support of P
logSup = Family("logSup", MODEL_CLASS, TASK, REAL, REAL)
# The mean over signs s of the largest (s_1 f_1 + ... + s_n f_n) / n
rademacher = Family("rademacher", MODEL_CLASS, SAMPLE, REAL)

samples = Family("samples", TASK, REAL)  # the sample size
tokens = Family("tokens", TASK, REAL)  # T
reach = Family("reach", TASK, REAL)  # the supremum of a token's norm on the distribution's support
lossSlope = Family("lossSlope", TASK, REAL)  # the least Lipschitz constant of the loss
lossRange = Family("lossRange", TASK, REAL)  # the supremum of the loss
drawn = Family("drawn", SAMPLE, TASK, FORMULA)  # Z has P's sample size and lies in P's support

# Over independent draws. A model's gap is its risk minus its training risk, and `side` is 1 or -1.
meanGap = Family("meanGap", MODEL_CLASS, TASK, REAL, REAL)  # [F, P, side]: the mean of the largest side * gap
meanComplexity = Family("meanComplexity", MODEL_CLASS, TASK, REAL)  # the mean Rademacher complexity of losses
Exceeds = Family("Exceeds", MODEL_CLASS, TASK, REAL, REAL, EVENT)  # [F, P, side, t]: some side * gap > t
Deviates = Family("Deviates", MODEL_CLASS, TASK, REAL, EVENT)  # [F, P, t]: some |gap| > t
# [F, P, margin, c]: a model of F has an error q = P(y f <= 0) and a share q' of the sample with
# y f <= margin, such that q' < q and kl(q', q) > c. Here y is 1 for a positive label and otherwise -1, and kl
# is the binary KL divergence.
Misleads = Family("Misleads", MODEL_CLASS, TASK, REAL, REAL, EVENT)
occurs = Family("occurs", SAMPLE, EVENT, FORMULA)
chance = Family("chance", TASK, EVENT, REAL)  # the event's probability


def in_class(formula: Term) -> Term:
    """The formula holds for every model f of the class F."""
    return forall([f], [contains[F, f]], formula)
