"""The error for a user's mistake, and the phrases that such messages share."""

import errno
from collections.abc import Iterable
from difflib import get_close_matches

ERROR_MARK = "TriVote error: "
NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class InputError(ValueError):
    """Something to fix in a file or a setting. The message has the place, cause and cure."""


def listing(items: Iterable[object], most: int = 5) -> str:
    """Name the first few items."""
    names = [name if len(name) <= 80 else f"{name[:50]}...{name[-25:]}" for name in map(str, items)]
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def counted(number: int, noun: str) -> str:
    """Write "1 sample" or "2 samples"."""
    plural = "es" if noun.endswith(("s", "ch")) else "s"
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Offer the nearest choice, or else list them."""
    options = list(choices)
    nearest = get_close_matches(word, options, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {listing(options, 20)}."


def disk_full(folder: object) -> str:
    """Say that there is no room for the results."""
    return (
        f"{folder}: no space is left on this disk, or its quota is used up. Free some, and run the "
        "same command again: finished steps are kept."
    )


def marked(message: str) -> str:
    """Mark a message for the user, so that it can be picked out of Snakemake's output."""
    return "".join(f"{ERROR_MARK}{line}\n" for line in message.splitlines())
