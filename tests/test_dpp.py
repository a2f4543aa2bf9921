from itertools import product

import numpy as np
import pytest
import torch

from spacy_highlight.dpp import GreedyMap, log_likelihood


def make_case(seed, n_items):
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=(n_items, n_items + 2))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return rng.normal(size=n_items), vectors @ vectors.T, rng.random(n_items) < 0.5


def determinant(logits, similarity, items):
    quality = np.exp(logits / 2)
    return np.linalg.det((quality[:, None] * similarity * quality)[items][:, items])


def brute_force(logits, similarity, chosen):
    subsets = map(np.array, product([False, True], repeat=len(logits)))
    total = sum(determinant(logits, similarity, subset) for subset in subsets)
    return np.log(determinant(logits, similarity, chosen) / total)


@pytest.mark.parametrize("seed", range(5))
def test_likelihood_and_gradient_match_brute_force(seed):
    logits, similarity, chosen = make_case(seed, 6)
    identity = np.eye(6)
    logit_tensor = torch.tensor(logits, requires_grad=True)
    share = torch.tensor(0.3, dtype=torch.double, requires_grad=True)
    mixed = torch.lerp(torch.tensor(identity), torch.tensor(similarity), share)
    found = log_likelihood(logit_tensor, mixed, torch.tensor(chosen))
    found.backward()

    def expected(logit_step=0, share_step=0):
        mix = identity + (0.3 + share_step) * (similarity - identity)
        return brute_force(logits + logit_step, mix, chosen)

    assert found.item() == pytest.approx(expected())
    slopes = [(expected(step) - expected(-step)) / 2e-5 for step in 1e-5 * identity]
    assert logit_tensor.grad.tolist() == pytest.approx(slopes, abs=1e-6)
    assert share.grad.item() == pytest.approx(
        (expected(0, 1e-5) - expected(0, -1e-5)) / 2e-5, abs=1e-6
    )


@pytest.mark.parametrize("seed", range(5))
def test_greedy_map_matches_recomputed_determinants(seed):
    logits, similarity, _ = make_case(seed, 14)
    greedy, chosen = GreedyMap(logits, similarity.__getitem__), []
    for _ in range(11):
        volumes = {
            i: determinant(logits, similarity, [*chosen, i]) for i in range(14) if i not in chosen
        }
        item, gain = greedy.best()
        assert item == max(volumes, key=volumes.get)
        assert np.exp(gain) == pytest.approx(
            volumes[item] / determinant(logits, similarity, chosen), 1e-3
        )
        greedy.choose(item)
        chosen.append(item)
