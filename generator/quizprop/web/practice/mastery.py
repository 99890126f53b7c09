"""How well each template is known, and so what to ask next."""

import random
from collections.abc import Mapping, Sequence

from msgspec import Struct

from quizprop.web.practice.progress import DAY, Result

LATEST_SHARE = 0.6  # of mastery that the latest attempt decides: right answers give 60%, 84%, 94%, …
FADING_DAYS = 21  # a mastered template left this long is as pressing as one just failed
NEW_WEIGHT = 2.0  # all untried templates together are as pressing as two just failed
RESTING = 2  # questions that pass before a template comes again
WEAK_BELOW = 0.8


class Standing(Struct):
    """How well one template is known, and how its latest attempt went."""

    mastery: float = 0.0
    last_score: float = 0.0
    last_time: float = 0.0

    def urgency(self, now: float) -> float:
        """Give the template's weight in the lottery. It grows with low mastery and with time away."""
        fading = min(max(now - self.last_time, 0) / DAY / FADING_DAYS, 1)
        return (1 - self.mastery + fading) ** 3 + 0.001


def standings(results: Sequence[Result]) -> dict[str, Standing]:
    """Work out the standing of each template that has been tried."""
    found: dict[str, Standing] = {}
    for result in results:
        before = found.get(result.template, Standing()).mastery
        mastery = before + LATEST_SHARE * (result.score - before)
        found[result.template] = Standing(mastery, result.score, result.time)
    return found


def mean_mastery(ids: Sequence[str], known: Mapping[str, Standing]) -> float:
    """Average the mastery of these templates. An untried one counts as 0."""
    return sum(known[id].mastery for id in ids if id in known) / len(ids) if ids else 0.0


def weak_spots(ids: Sequence[str], known: Mapping[str, Standing]) -> list[str]:
    """List the templates that lost marks last time and are not mastered, the weakest first."""
    weak = [id for id in ids if id in known and known[id].last_score < 1 and known[id].mastery < WEAK_BELOW]
    return sorted(weak, key=lambda id: known[id].mastery)


def candidates(
    ids: Sequence[str], results: Sequence[Result], leaving: str, now: float, chance: random.Random
) -> list[str]:
    """Order the templates by a lottery that favours the weak and the long unseen. `leaving` comes last."""
    known = standings(results)
    resting = [*(result.template for result in results[-RESTING:]), leaving]
    rested_since = {id: index for index, id in enumerate(resting, 1)}
    untried = sum(id not in known for id in ids)

    def turn(id: str) -> tuple[int, float]:
        weight = known[id].urgency(now) if id in known else NEW_WEIGHT / untried
        return rested_since.get(id, 0), chance.expovariate(weight)

    return sorted(ids, key=turn)
