"""Objects in .toml derivations: those that a file declares, and those of the shipped statements."""

import pytest

from specbound import InputError
from specbound.checks import check_file


@pytest.fixture
def statuses(tmp_path):
    def run(text):
        path = tmp_path / "derivation.toml"
        path.write_text(f"version = 1\n{text}")
        return [step.status for step in check_file(path, timeout=60).steps]

    return run


def test_declarations_hold_for_the_file_or_for_one_step(statuses):
    text = r"""
    assume = ['A \in \mathbb{R}^{m \times d}']
    [[step]]
    assume = ['x \in \mathbb{R}^d']
    claim = '\|A x\| \le \|A\|_F \|x\|'
    [[step]]
    claim = "x^2 >= 0"
    [[step]]
    claim = '\|A\|_F \le \|A\|_2'
    """
    assert statuses(text) == ["proved", "proved", "refuted"]


def test_a_definition_may_be_an_object(statuses):
    text = r"""
    assume = ['A, B \in \mathbb{R}^{d \times d}']
    [definitions]
    M = 'A B'
    [[step]]
    claim = '\|M\|_2 \le \|A\|_2 \|B\|_2'
    """
    assert statuses(text) == ["proved"]


def test_a_lemma_about_vectors_is_used_at_other_values(statuses):
    text = r"""
    assume = ['u, v \in \mathbb{R}^d']
    [[lemma]]
    id = "growth"
    forall = "x"
    assume = ['x \in \mathbb{R}^d']
    claim = 'f(x) \le \|x\|'
    source = "a book"
    [[step]]
    claim = 'f(u + v) \le \|u\| + \|v\|'
    use = [{ id = "growth", with = { x = "u + v" } }]
    """
    assert statuses(text) == ["cited", "proved"]


def test_a_lemma_about_a_random_value(statuses):
    text = r"""
    assume = ["random(X)", "X >= 0"]
    [[lemma]]
    id = "mean"
    claim = '\mathbb{E}[X] \le 1'
    source = "a book"
    [[step]]
    claim = '\mathbb{P}(X \ge 4) \le 1/4'
    use = "mean"
    """
    assert statuses(text) == ["cited", "proved"]


HEAD = """
[[step]]
id = "head"
assume = "tau > 0"
claim = "norm[head[W, tau]] <= norm[W]"
use = "svd-head-norm"
"""


def test_the_shipped_norm_is_the_spectral_norm(statuses):
    text = r"""
    [[step]]
    assume = ['W \in \mathbb{R}^{m \times d}', "tau > 0", '\|W\|_F \le 1']
    claim = "norm[head[W, tau]] <= 1"
    use = "svd-head-norm"
    """
    assert statuses(text) == ["proved"]


def test_a_lemma_shares_the_sorts_of_the_step_that_uses_it(statuses):
    text = """
    [[lemma]]
    id = "small"
    claim = "norm[V[l]] <= 1"
    source = "a book"
    [[step]]
    claim = "norm[head[V[l], 1]] <= 1"
    use = ["small", { id = "svd-head-norm", with = { W = "V[l]", tau = "1" } }]
    """
    assert statuses(text) == ["cited", "proved"]


def test_beside_a_shipped_step_a_name_is_still_the_users_own(statuses):
    own = '[[step]]\nassume = ["norm[x] <= x", "x <= 1"]\nclaim = "norm[x] <= 1"\n'
    unproved = '[[step]]\nclaim = "norm[x] >= 0"'
    assert statuses(HEAD + own + unproved) == ["proved", "proved", "unknown"]


@pytest.mark.parametrize(
    "step",
    [
        'claim = "norm[W] <= W"\nuse = "svd-head-norm"',
        'claim = "norm[W] >= 0"\nuse = [{ id = "svd-head-norm", with = { W = "2" } }]',
    ],
)
def test_a_sort_error_has_its_line(statuses, step):
    with pytest.raises(InputError, match="line 2.*(real.*matrix|matrix.*real)"):
        statuses(f"[[step]]\n{step}")


def test_steps_that_are_not_linked_may_give_a_name_different_sorts(statuses):
    text = r"""
    [[step]]
    assume = ['x \in \mathbb{R}^d']
    claim = '\|x\| \ge 0'
    [[step]]
    claim = "exp(x) > 0"
    """
    assert statuses(text) == ["proved", "proved"]
