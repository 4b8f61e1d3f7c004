"""Laws, equations, scopes and side conditions: what every part of the object prover stands on."""
