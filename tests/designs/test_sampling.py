"""Properties of folds, resamples and permutations, on generated designs."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.scenarios import classes
from trivote.sampling.sampler import Sampler
from trivote.study import Design


@st.composite
def designs(draw):
    """Subjects with one label and one to three samples, in two strata."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    labels = np.repeat(
        np.arange(len(sizes := draw(st.lists(st.integers(3, 12), min_size=2, max_size=4)))), sizes
    )
    subjects = rng.permutation(np.repeat(np.arange(len(labels)), rng.integers(1, 4, len(labels))))
    design = replace(Design.of_subjects(subjects), strata=subjects % 2)
    return Sampler(classes(labels[subjects]), design), labels, subjects, rng


def by_subject(values, subjects):
    own = np.zeros(subjects.max() + 1, int)
    own[subjects] = values
    np.testing.assert_array_equal(own[subjects], values)
    return own


@given(designs())
def test_folds_keep_subjects_whole_and_have_every_class(drawn):
    sampler, labels, subjects, rng = drawn
    folds = by_subject(sampler.folds(3, rng), subjects)
    assert all(set(labels[folds == fold]) == set(labels) for fold in range(3))


@given(designs())
def test_resamples_draw_whole_subjects_and_keep_the_classes_sizes(drawn):
    sampler, labels, subjects, rng = drawn
    counts, sizes = by_subject(sampler.resample(rng), subjects), np.bincount(labels)
    np.testing.assert_array_equal(np.bincount(labels, counts), sizes)
    assert (np.bincount(labels, counts > 0) >= np.minimum(3, sizes - 1)).all()
    assert set(np.bincount(labels, by_subject(sampler.resample(rng, even=True), subjects))) == {
        sizes.max()
    }
    assert sampler.resample(rng, half=True).max() == 1


@given(designs())
def test_permutations_exchange_subjects_labels_within_strata(drawn):
    sampler, labels, subjects, rng = drawn
    permuted = by_subject(labels[subjects][sampler.permutation(rng)], subjects)
    assert all(sorted(permuted[start::2]) == sorted(labels[start::2]) for start in (0, 1))


def test_pairs_swap_their_labels():
    labels = np.arange(40) % 2
    sampler = Sampler(classes(labels), Design.of_subjects(np.arange(40) // 2))
    permuted = labels[sampler.permutation(np.random.default_rng(0))].reshape(20, 2)
    assert (permuted.sum(axis=1) == 1).all()
    assert 3 < permuted[:, 0].sum() < 17
