"""Which names PyTorch has, so that one that it lacks is an error and one that no table follows is not."""

import tomllib
from functools import cache
from pathlib import Path

from quizprop.locale import message
from quizprop.source.values import WouldRaise


@cache
def members() -> dict[str, frozenset[str]]:
    """List the public names of PyTorch's main modules, of a tensor and of a module."""
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {owner: frozenset(names.split()) for owner, names in tables.items()}


def require_member(owner: str, name: str) -> None:
    """Raise WouldRaise if the owner's names are listed, and this is not among them."""
    if owner in members() and name not in members()[owner] and not name.startswith("_"):
        raise WouldRaise(message("{owner} has no {name}.", owner=owner, name=name))
