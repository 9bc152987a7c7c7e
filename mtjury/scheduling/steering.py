"""Where work is still needed. This may depend on anything: the order of segments may not."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from mtjury.model import Design, Rules, Verdict
from mtjury.scheduling.ledger import Key, Lineup


def steer(
    lineups: Sequence[Lineup], design: Design, rules: Rules, settled: Mapping[Key, Verdict]
) -> None:
    """Open or close each lineup, given the verdicts that rest on enough segments."""
    aspects = [aspect.name for aspect in design.aspects]
    undecided, beaten = set(), set()
    for pair in design.pairs:
        verdicts = {settled.get((pair.a, pair.b, aspect)) for aspect in aspects}
        if None in verdicts:
            undecided.add((pair.a, pair.b))
        elif rules.early_stop and rules.goal == "best" and verdicts in ({"a"}, {"b"}):
            beaten.add(pair.b if verdicts == {"a"} else pair.a)
    for lineup in lineups:
        lineup.playing = tuple(system for system in lineup.systems if system not in beaten)
        lineup.open = not lineup.retired and (
            not rules.early_stop
            or len(lineup.systems) == 1
            or not undecided.isdisjoint(combinations(lineup.playing, 2))
        )


def neediest(lineups: Sequence[Lineup], rules: Rules) -> Lineup | None:
    """The least served open lineup; when the goal is the best system, the leader's."""
    wanting = [lineup for lineup in lineups if lineup.open and not lineup.drawn_out]
    if len(wanting) > 1 and rules.early_stop and rules.goal == "best":
        leader = _leader(lineups, wanting)
        wanting = [lineup for lineup in wanting if leader in lineup.systems]
    return min(wanting, key=lambda lineup: lineup.served, default=None)


def _leader(pairs: Sequence[Lineup], wanting: Sequence[Lineup]) -> str:
    leads: dict[str, float] = defaultdict(float)
    compared: dict[str, int] = defaultdict(int)
    for pair in pairs:
        a, b = pair.systems
        leads[a] += pair.lead
        leads[b] -= pair.lead
        compared[a] += pair.compared
        compared[b] += pair.compared
    contenders = dict.fromkeys(system for pair in wanting for system in pair.systems)
    return max(contenders, key=lambda system: leads[system] / (compared[system] + 1))
