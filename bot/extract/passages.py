"""The work in one block, read sentence by sentence."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from bot.extract.context import OWN_BULLET, is_withdrawn, merged
from bot.extract.headings import is_label
from bot.extract.judge import Reader
from bot.extract.markers import is_closed, is_topic, unmark
from bot.extract.pronouns import dangles, is_vague, resolved
from bot.extract.proposal import Action
from bot.extract.sections import Place, entry_setting, work_cell
from bot.extract.sentence_model import Spot
from bot.extract.setting import Setting
from bot.text.blocks import Block
from bot.text.sentences import sentences

_FINISHED = re.compile(
    r"\W*(?:done|complete[d]?|fixed|closed|resolved|shipped|merged|rejected|dropped|cancell?ed|won'?t ?(?:fix|do))\b|✅"
    r"|✔|✓",
    re.IGNORECASE,
)


def actions_in(
    block: Block, place: Place, setting: Setting, most: int, lead: str, reader: Reader
) -> Iterator[tuple[Action, str]]:
    """Each comes with the sentences that belong to it. `lead` is the parent or the lead-in of the block."""
    text = block.text
    if block.kind == "row":
        if any(_FINISHED.match(cell) for _, cell in block.cells if cell.count(" ") < 4):
            return
        cell = work_cell(block)
        text = text if cell is None else block.cells[cell][1]
    said = sentences(text)
    if len(said) > 2:
        said = [sentence for _, sentence in dict.fromkeys(pairwise(["", *said]))]  # A repeated passage says no more.
    found: list[tuple[int, Action]] = []
    is_one_entry = block.kind != "paragraph" and (setting.listed or len(said) < 3)
    later = setting._replace(listed=False) if setting.listed else setting
    label = unmark(said[0][:80]).topic if said and block.kind == "item" else None
    topic = label if label and is_topic(label) else place.topic
    for number, sentence in enumerate(said):
        if (place.is_label and number == len(said) - 1) or len(found) > most:
            break
        ends_a_bare_list = number == len(said) - 1 and sentence[0].islower() and not sentence.endswith(":")
        if block.kind == "paragraph" and len(said) > 1 and not ends_a_bare_list and is_label(sentence):
            setting = entry_setting(sentence)
            later = setting._replace(listed=False)
            continue
        is_entry = number == 0 or (block.kind == "paragraph" and not said[number - 1].endswith((".", "?", "!")))
        is_entry |= OWN_BULLET.match(sentence) is not None
        for action in reader(Spot(sentence, number, setting if is_entry else later, place.kind, block, lead)):
            about = "" if topic == action.owner else topic
            standalone = resolved(action, said[number - 1] if number else "", about, not setting.listed)
            is_remedy = found and found[-1][1].is_complaint and not dangles(standalone.name)
            action = standalone if is_remedy else action
            if found and (joined := merged(found[-1][1], action, number - found[-1][0], is_one_entry)):
                found[-1] = (found[-1][0], joined)
                continue
            if not is_vague(standalone.name) and (setting.listed or not _is_a_guess(standalone)):
                found.append((number, standalone))
    yield from _standing(found, said)


def _is_a_guess(action: Action) -> bool:
    """From "It should retry", where nothing says what "it" is."""
    return (
        action.confidence == "DEFAULT" and action.name.startswith(("Make it ", "Make they ")) and dangles(action.name)
    )


def _standing(found: list[tuple[int, Action]], said: list[str]) -> Iterator[tuple[Action, str]]:
    """Those that are not taken back, each with the sentences that belong to it."""
    for rank, (number, action) in enumerate(found):
        end = max(found[rank + 1][0], number + 1) if rank + 1 < len(found) else len(said)
        after = said[number + 1 : min(end, number + 4)]
        if (
            any(is_withdrawn(sentence) for sentence in after[:2])
            or is_closed(action.sentence[-60:])
            or is_withdrawn(action.clause, within=400)
        ):
            continue
        if after and number == 0 and action.sentence.count(" ") < 3:  # A run-in title: "Streaming. Responses are …"
            action = replace(action, clause=f"{action.clause} {after[0]}")
        yield action, " ".join([*said[max(0, number - 2) if rank == 0 else number : number + 1], *after])
