"""The linear chain against the enumeration of every label sequence."""

from itertools import pairwise, product

import pytest
import torch

from models_ml.taggers.neural.chain import Chain

LABELS, LENGTHS = 3, [4, 1, 3]


@pytest.fixture(params=range(4))
def case(request):
    random = torch.Generator().manual_seed(request.param)
    allowed = torch.rand(LABELS + 1, LABELS + 1, generator=random) < 0.6
    allowed[0, 0] = allowed[0, -1] = allowed[-1, 0] = True
    chain = Chain(allowed)
    chain.transitions.data.normal_(generator=random)
    scores = 3 * torch.randn(len(LENGTHS), max(LENGTHS), LABELS, generator=random)
    admitted = torch.rand(scores.shape, generator=random) < 0.6
    admitted[:, :, 0] = True
    return chain, scores.requires_grad_(), admitted


def enumerated(chain, scores, length):
    """Each allowed sequence of one sentence, with its probability."""
    totals = {}
    for path in product(range(LABELS), repeat=length):
        moves = list(pairwise([-1, *path, -1]))
        if all(chain.allowed[move] for move in moves):
            emitted = sum(scores[word, label] for word, label in enumerate(path))
            totals[path] = emitted + sum(chain.transitions[move] for move in moves)
    return dict(zip(totals, torch.stack(list(totals.values())).softmax(0), strict=True))


def test_the_best_sequence_is_the_likeliest(case):
    chain, scores, _ = case
    every = [enumerated(chain, *pair) for pair in zip(scores, LENGTHS, strict=True)]
    expected = [list(max(paths, key=paths.get)) for paths in every]
    assert chain.best(scores, torch.tensor(LENGTHS)) == expected


def test_marginals_sum_over_the_sequences(case):
    chain, scores, _ = case
    expected = torch.zeros(scores.shape)
    for number, length in enumerate(LENGTHS):
        for path, probability in enumerated(chain, scores[number], length).items():
            expected[number, range(length), path] += probability.item()
    with torch.inference_mode():
        found = chain.marginals(scores * 1, torch.tensor(LENGTHS))
    torch.testing.assert_close(found, expected)


def test_the_loss_and_its_gradient_sum_over_the_admitted_sequences(case):
    chain, scores, admitted = case
    expected = 0
    for number, length in enumerate(LENGTHS):
        paths = enumerated(chain, scores[number], length)
        agreeing = [p for path, p in paths.items() if admitted[number, range(length), path].all()]
        expected -= sum(agreeing).log()
    found = chain.loss(scores, torch.tensor(LENGTHS), admitted)
    torch.testing.assert_close(found, expected)
    inputs = [scores, chain.transitions]
    torch.testing.assert_close(*(torch.autograd.grad(loss, inputs) for loss in (found, expected)))


def test_labels_that_say_nothing_or_the_impossible_teach_nothing(case):
    chain, scores, admitted = case
    admitted[:] = True
    admitted[0, 2] = False
    lengths = torch.tensor(LENGTHS)
    assert chain.log_probability(scores, lengths, admitted).tolist() == [-torch.inf, 0, 0]
    (gradient,) = torch.autograd.grad(chain.loss(scores, lengths, admitted), scores)
    torch.testing.assert_close(gradient, torch.zeros(scores.shape))
