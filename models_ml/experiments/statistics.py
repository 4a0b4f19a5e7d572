"""Intervals and paired tests for scores that are ratios of counts summed over sentences.

A score is given as `counts[sentence] = (numerator, denominator)`. Accuracy is (right, words), and
F is (2 hits, gold + found). Sentences are what is resampled, since errors come in sentences.
"""

import numpy as np
from scipy.special import stdtrit

from models_ml.experiments.tables import Estimate

RESAMPLES = 2_000
SWAPS = 9_999
TIE = 1e-9


def percent(totals: np.ndarray) -> np.ndarray:
    return 100 * totals[..., 0] / np.maximum(totals[..., 1], 1)


def estimate(counts: np.ndarray) -> Estimate:
    """The score, with its percentile bootstrap interval."""
    return _interval(percent(counts.sum(axis=0)), percent(_resample(counts)))


def difference(counts: np.ndarray, other: np.ndarray) -> Estimate:
    """The first score less the second, both on the same resamples."""
    totals = _resample(np.hstack([counts, other]))
    return _interval(_gap(counts.sum(axis=0), other.sum(axis=0)), _gap(*np.hsplit(totals, 2)))


def p_value(counts: np.ndarray, other: np.ndarray) -> float:
    """Two-sided, by approximate randomisation: each sentence's two results swap at even odds."""
    changes, frequencies = np.unique(other - counts, axis=0, return_counts=True)
    swapped = np.random.default_rng(0).binomial(frequencies, 0.5, (SWAPS, len(changes))) @ changes
    first, second = counts.sum(axis=0), other.sum(axis=0)
    as_large = abs(_gap(first + swapped, second - swapped)) >= abs(_gap(first, second)) - TIE
    return (1 + int(as_large.sum())) / (1 + SWAPS)


def spread(by_seed: np.ndarray) -> float | None:
    return float(by_seed.std(ddof=1)) if len(by_seed) > 1 else None


def difference_over_seeds(scores: np.ndarray, others: np.ndarray) -> Estimate:
    """The first mean less the second, with Welch's interval. Each has a score for every seed."""
    variances = np.array([scores.var(ddof=1), others.var(ddof=1)]) / len(scores)
    value, margin = scores.mean() - others.mean(), 0.0
    if variances.any():
        freedom = (len(scores) - 1) * variances.sum() ** 2 / (variances**2).sum()
        margin = stdtrit(freedom, 0.975) * variances.sum() ** 0.5
    value, low, high = np.round([value, value - margin, value + margin], 3).tolist()
    return Estimate(value=value, low=low, high=high)


def _gap(totals: np.ndarray, other: np.ndarray) -> np.ndarray:
    return percent(totals) - percent(other)


def _resample(counts: np.ndarray) -> np.ndarray:
    # Sentences with the same counts are drawn together, which makes a large corpus no slower.
    rows, frequencies = np.unique(counts, axis=0, return_counts=True)
    random = np.random.default_rng(0)
    return random.multinomial(len(counts), frequencies / len(counts), RESAMPLES) @ rows


def _interval(value: np.ndarray, resampled: np.ndarray) -> Estimate:
    low, high = np.percentile(resampled, [2.5, 97.5]).round(3).tolist()
    return Estimate(value=round(float(value), 3), low=low, high=high)
