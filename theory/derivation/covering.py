"""Theorem 4.1: the covering number of the linear maps with a bounded Schatten quantity."""

from specbound.theory.derivation.classes import Frobenius, Schatten, X, logN, radius, rows
from specbound.theory.derivation.entropy import (
    DOMAIN, ENTROPY, GAUSSIAN_RADIUS, KAPPA, LOG_FACTOR, SHAPE, B, C, G, K, S, d, epsilon, m, p,
)
from specbound.theory.statement import Claim, Definition, Step
from specbound.theory.terms import integer, log, var

F = var("F")
DATA = (rows[X] <= K, radius[X] <= B)

STEPS = (
    Step(
        "frobenius-cover", "Covering a Frobenius ball", "reconstructed", "",
        (
            Claim(
                "frobenius-cover",
                logN[Frobenius[d, m, F], X, epsilon] <= log(2) + 2 * F**2 * B**2 * G**2 / epsilon**2,
                (F >= 0, B > 0, *SHAPE, integer(K), K >= 1, epsilon > 0, *DATA),
                (Definition(G, GAUSSIAN_RADIUS.value),),
            ),
        ),
    ),
    Step(
        "theorem-4.1", "Covering a class of linear maps", "reconstructed", "",
        (
            Claim(
                "theorem-4.1",
                logN[Schatten[d, m, p, S, C], X, epsilon] <= ENTROPY.value,
                (*DOMAIN, *DATA),
                ENTROPY.definitions,
            ),
        ),
        quantities=(KAPPA, GAUSSIAN_RADIUS, LOG_FACTOR, ENTROPY),
    ),
)
