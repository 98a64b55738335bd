"""The features, shuffled and dealt into hands of sixteen, from which nodes draw candidates.

A hand holds its features' ranks side by side, so one load reads a sample's ranks on all. A node
draws whole hands, which makes its candidates a uniform sample of the features, as in any forest.
"""

from typing import NamedTuple

import numpy as np

from trivote.arrays import Array
from trivote.kernels.compiler import inlined
from trivote.kernels.draws import shuffle_part
from trivote.kernels.lanes import CACHE_LINE, WIDTH, empty_rows, prefetch


class Deck(NamedTuple):
    """Hand `h` has the features `order[h * WIDTH:][:WIDTH]`; the last may be short."""

    ranks: Array  # features x all samples
    samples: Array  # those that the trees use; a hand has a row for each
    order: Array
    hands: Array  # a node's are shuffled to the front
    is_dealt: Array
    cards: Array  # hands x (samples x features, flat)


def new_deck(ranks: Array, samples: Array) -> Deck:
    """Make room for the hands. Each is dealt when it is first drawn."""
    n_hands = -(-len(ranks) // WIDTH)
    return Deck(
        ranks,
        samples.astype(np.uint32),
        np.arange(n_hands * WIDTH, dtype=np.uint32) % np.uint32(len(ranks)),
        np.arange(n_hands, dtype=np.uint32),
        np.zeros(n_hands, np.bool_),
        empty_rows(n_hands * len(samples), np.uint8).reshape(n_hands, -1),
    )


@inlined
def reshuffle(deck: Deck, state: Array) -> None:
    """Give every feature new company."""
    shuffle_part(deck.order, 0, len(deck.ranks), len(deck.ranks), state)
    for hand in range(len(deck.hands)):
        deck.is_dealt[hand] = False


@inlined
def draw_hand(deck: Deck, turn: int, state: Array) -> int:
    """Draw a hand that is not among the `turn` that this node has had."""
    shuffle_part(deck.hands, turn, turn + 1, len(deck.hands), state)
    return int(np.int64(deck.hands[turn]))


@inlined
def deal(deck: Deck, hand: int) -> None:
    """Copy a hand's ranks into place, unless they are there."""
    if deck.is_dealt[hand]:
        return
    deck.is_dealt[hand] = True
    ranks, features, cards = deck.ranks, deck.order[hand * WIDTH :], deck.cards[hand]
    for lane in range(WIDTH):
        for offset in range(0, min(ranks.shape[1], 4 * CACHE_LINE), CACHE_LINE):
            prefetch(ranks[features[lane]], offset)
    for lane in range(0, WIDTH, 4):
        a, b = ranks[features[lane]], ranks[features[lane + 1]]
        c, d = ranks[features[lane + 2]], ranks[features[lane + 3]]
        for row in range(len(deck.samples)):
            sample, cell = deck.samples[row], np.uint64(row * WIDTH + lane)
            cards[cell] = a[sample]
            cards[cell + np.uint64(1)] = b[sample]
            cards[cell + np.uint64(2)] = c[sample]
            cards[cell + np.uint64(3)] = d[sample]
