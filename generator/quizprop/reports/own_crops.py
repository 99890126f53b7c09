"""Which scanned handwriting a student may be shown. Feedback and the appeal page both ask here.

Where there is any sign that it is another's, none is shown.
"""

import hashlib
from collections import Counter, defaultdict
from itertools import combinations

from quizprop.grading.scan_pictures import answer_picture
from quizprop.grading.scanned import Scans
from quizprop.grading.scores import ScriptScore
from quizprop.responses.scans.kept import picture_file
from quizprop.responses.scans.page import Page

_FEWEST_ALIKE = 3  # fields with the same text, for two scans to be taken as one sheet


class OwnCrops:
    """Finds the crops that are surely a script's own."""

    def __init__(self, scans: Scans) -> None:
        self._scans = scans
        self._scripts_of = Counter(id.student for id in scans.register.records.script_ids() if id.student)

    def stamps(self, script: ScriptScore) -> dict[str, str]:
        """List the parts whose crop may be shown, each with a text that changes when the crop does."""
        if script.dispute or self._scripts_of[script.id.student] > 1:
            return {}
        copies = defaultdict(list)
        for page in self._scans.pages_of(script.id):
            copies[page.page].append(page)
        stamps: dict[str, str] = {}
        for pages in copies.values():
            stamps |= dict.fromkeys(self._own_parts(pages), _stamp(pages))
        return {
            score.id: stamps[score.id] for score in script.parts if score.id in stamps and not score.conflict
        }

    def picture(self, script: ScriptScore, part: str) -> bytes | None:
        """Cut out one part's handwriting as a JPEG, if it may be shown."""
        return self._cut(script, part) if part in self.stamps(script) else None

    def pictures(self, script: ScriptScore) -> dict[str, bytes]:
        """Cut out all that may be shown, by part."""
        return {part: cut for part in self.stamps(script) if (cut := self._cut(script, part))}

    def _cut(self, script: ScriptScore, part: str) -> bytes | None:
        """What the machine marked by itself owes nothing to the box at the foot of the page."""
        stands = any(one.id == part and one.by_machine and not one.doubted for one in script.parts)
        return answer_picture(self._scans, script.id, part, with_foot=not stands)

    def _own_parts(self, pages: list[Page]) -> list[str]:
        """List the parts to show from the scans of one page of a sheet."""
        scans = self._scans
        # A page that was not placed has no crops. Its whole picture may show a neighbour's sheet too.
        placed = [page for page in pages if page.is_placed and page.layout in scans.layouts]
        if not placed or not all(picture_file(scans.folders.scans, page.digest).exists() for page in placed):
            return []
        if not all(_read_alike(*pair) for pair in combinations(placed, 2)):
            return []
        parts, first = scans.layouts[placed[0].layout].parts, placed[0].parts
        # Nothing in a plain box is read, so nothing shows that two scans of one have the same writer.
        own = [id for id in first if len(placed) == 1 or parts[id].type != "box"]
        return [id for id in own if placed == pages or all(field.is_seen for field in first[id])]


def _read_alike(one: Page, other: Page) -> bool:
    """Say whether two scans agree wherever both were read for sure, and that is in enough places."""
    pairs = [(one.student_id, other.student_id)]
    pairs += [pair for id in one.parts for pair in zip(one.parts[id], other.parts.get(id, ()), strict=False)]
    sure = [(first.text, second.text) for first, second in pairs if not (first.doubt or second.doubt)]
    return (
        all(first == second for first, second in sure)
        and sum(bool(text) for text, _ in sure) >= _FEWEST_ALIKE
    )


def _stamp(pages: list[Page]) -> str:
    return hashlib.sha256(
        b"".join(page.digest.encode() + bytes(page.placement) for page in pages)
    ).hexdigest()[:16]
