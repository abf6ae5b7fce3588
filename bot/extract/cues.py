"""The turns of phrase that announce work, each with its confidence and a way to name the work."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from bot.extract import faults, phrasing
from bot.extract.grammar import FUNCTION_WORDS, PRONOUNS, is_statement, subject_before
from bot.extract.phrasing import ADVERBS
from bot.extract.proposal import Confidence, Strength
from bot.extract.verbs import base_form, is_verb, is_work_verb

Namer = Callable[[re.Match[str], str, str], str | None]  # the cue, the subject before it, and the rest after it


@dataclass(frozen=True, slots=True)
class Cue:
    triggers: str  # the pattern is tried only on a sentence with one of these words
    pattern: str
    name: Namer
    confidence: Confidence
    strength: Strength
    reason: str
    needs_subject: bool = False


@dataclass(frozen=True, slots=True)
class Hit:
    cue: Cue
    start: int  # of its clause
    end: int  # of the cue
    words: str
    phrase: str  # an imperative, still untrimmed


def _verb(_: re.Match[str], __: str, rest: str) -> str | None:
    return phrasing.from_verb_phrase(rest)


def _known_verb(_: re.Match[str], __: str, rest: str) -> str | None:
    phrase = phrasing.from_verb_phrase(rest)
    verb = phrase.partition(" ")[0] if phrase else ""
    return phrase if is_work_verb(verb) and verb not in _DESCRIBES else None


def _promise(_: re.Match[str], __: str, rest: str) -> str | None:
    """ "We will use X" describes a design, and "we will discuss X" a meeting."""
    phrase = phrasing.from_verb_phrase(rest)
    if not phrase or re.match(rf"{ADVERBS}(?:have (?!to|an? )|be able|only)", rest):
        return None
    return None if phrase.partition(" ")[0] in _NO_PROMISE else phrase


def _thing(_: re.Match[str], __: str, rest: str) -> str | None:
    if wish := re.match(r"(\S+(?: \S+){0,4}?) to ((?:be|have|support|use|work|show) .+)", rest):
        if not re.search(r"\b(?:ways?|someone|option|ability|able|time|place|tool)$", wish[1]):
            return None if wish[1] in PRONOUNS else phrasing.from_requirement(wish[1], wish[2])
    return None if _NOT_A_THING.match(rest) else phrasing.from_noun_phrase(rest)


def _doing(found: re.Match[str], subject: str, rest: str) -> str | None:
    return phrasing.from_gerund(rest) or _thing(found, subject, rest)


def _anything(found: re.Match[str], subject: str, rest: str) -> str | None:
    if rest.startswith(("to ", "we ")):
        return phrasing.from_verb_phrase(re.sub(r"^(?:to|we(?: should| could)?) ", "", rest))
    return phrasing.from_gerund(rest) or (
        phrasing.from_verb_phrase(rest) if is_work_verb(rest.partition(" ")[0]) else None
    )


def _supposing(_: re.Match[str], __: str, rest: str) -> str | None:
    """What follows "it would be nice if"."""
    if there := re.match(r"there (?:was|were|is) (.+)", rest):
        return phrasing.from_noun_phrase(there[1])
    words = rest.split(" ")
    for place, word in enumerate(words[1:7], 1):
        verb = "be" if word in ("was", "were") else "" if word in ("could", "would", "can") else base_form(word)
        if verb is not None and (words[0] == "we" or verb != word) and not word.endswith("ing"):
            subject, predicate = " ".join(words[:place]), " ".join([verb, *words[place + 1 :]]).strip()
            if subject in ("we", "i", "someone", "you"):
                return phrasing.from_verb_phrase(predicate)
            if not word.endswith("s") or word == "was":
                able = word in ("could", "can") and not predicate.startswith("be ")
                return phrasing.from_requirement(subject, f"be able to {predicate}" if able else predicate)
    return None


def _requirement(found: re.Match[str], subject: str, rest: str) -> str | None:
    if subject.lower() in _VAGUE:
        return _passive(found, subject, rest)
    if subject.lower() in _SPEAKERS or (
        subject.partition(" ")[0].endswith("ing") and subject.count(" ") > 1 and not rest.startswith("be ")
    ):
        return None
    return phrasing.from_requirement(subject, ("not " if found[0].endswith("n't ") else "") + rest)


def _passive(_: re.Match[str], subject: str, rest: str) -> str | None:
    phrase = phrasing.from_passive(subject, re.sub(rf"^{ADVERBS}", "", rest))
    verb = phrase.partition(" ")[0] if phrase else ""
    return phrase if is_work_verb(verb) and verb not in _DESCRIBES and subject.lower() != "which" else None


def _improvable(found: re.Match[str], subject: str, rest: str) -> str | None:
    phrase = _passive(found, subject, rest)
    if phrase and phrase.partition(" ")[0] in _IMPROVES:
        return phrase
    better = re.match(
        rf"{ADVERBS}be (?:much |a lot )?(better|clearer|faster|simpler|easier|smarter|more \w+)(?=\W*$|,)", rest
    )
    return phrasing.from_requirement(subject, rest) if better and _is_named(subject) else None


def _might(found: re.Match[str], subject: str, rest: str) -> str | None:
    if not _is_named(subject) or rest.startswith(("be ", "have ")):
        return _passive(found, subject, rest)
    return (
        _requirement(found, subject, rest) if is_work_verb(re.sub(rf"^{ADVERBS}", "", rest).partition(" ")[0]) else None
    )


def _wished(_: re.Match[str], subject: str, __: str) -> str | None:
    return (phrasing.from_gerund(subject) or phrasing.from_noun_phrase(subject)) if _is_named(subject) else None


def _named(namer: Namer) -> Namer:
    return lambda found, subject, rest: namer(found, subject, rest) if _is_named(subject) else None


def _is_named(subject: str) -> bool:
    return subject.lower() not in _VAGUE | _SPEAKERS


def _gap(found: re.Match[str], subject: str, rest: str) -> str | None:
    if subject.lower() in _VAGUE or _NOT_A_THING.match(rest) or rest.startswith("to "):
        return None
    return faults.from_gap(subject, found["verb"] or "lack", rest)


_VAGUE = frozenset("it this that they these those which there both all things something everything".split())
_SPEAKERS = frozenset("we i you he she someone somebody anyone everyone one".split())
_DESCRIBES = frozenset(
    "get find look work say show agree accept ignore avoid describe confirm compare skip close return".split()
)
_NO_PROMISE = frozenset(
    "use keep get find meet discuss talk leave let do call come take hold run continue refer describe show cover explain learn attend try treat".split()
)
_IMPROVES = frozenset(
    "add adapt automate cache clarify clean consolidate deprecate drop eliminate enhance expand explore expose extend extract generalise generalize implement improve"
    " introduce investigate merge migrate move optimise optimize parallelise parallelize reduce refactor refine relax remove rename replace revisit rework rewrite"
    " simplify speed split streamline tighten unify".split()
)
_NOT_A_THING = re.compile(
    r"(?:\w+ ){0,2}(?:time|ideas?|plans?|need|reason|point|doubt|objections?|updates?|consensus|evidence|guarantee|problem|issue|difference|impact|choice|answer|quorum"
    r"|agreement|meeting|interest|intention|harm|rush|longer|luck|indication|concerns?|feedback|input|thoughts|changes?|action)\b(?! (?:limit|zone|track|templ|form|check))"
    r"|(?:\w+ )?(?:your|you)\b|(?:to|not|no|nothing|is|are|was|and|or|but|here|now)\b|\W*$",
    re.IGNORECASE,
)

_WE = rf"\b(?:we|i|the team|our team|someone|somebody)(?: (?:also|all|both))? {ADVERBS}(?:do )?"
_WE_ARE = rf"\b(?:we're|we are|i'm|i am|the team is) {ADVERBS}"
_WE_WILL = rf"\b(?:we'll|i'll|{_WE}(?:will|shall)) {ADVERBS}"
_WE_WOULD = rf"\b(?:we'd|i'd|{_WE}would) {ADVERBS}"
_OPENING = rf"(?:^|(?<=[,;:-] )|(?<=\bso )|(?<=\bbut )){ADVERBS}"  # notes often drop the "we"
_GOOD = (
    r"(?:(?:really|very|super|quite|also|so|much|more|most|pretty) )*(?:nice|good|great|useful|helpful|cool|handy|better|best|ideal|neat|beneficial|valuable|desirable|wise"
    r"|interesting|convenient|awesome|welcome|preferable|sensible|worthwhile|an? (?:good|great|nice|big|useful|welcome) (?:idea|addition|improvement|win|feature|start))"
)
_IS = rf"(?:is|are) {ADVERBS}(?:(?:very|too|way too|quite|pretty|so|a bit|a little|super|getting|somewhat|kind of|often|sometimes) )*"
_R, _D, _A = ("RECOMMENDED", "DEFAULT", "ALTERNATIVE")
_FAINT, _IMPLIED, _STATED, _ASSIGNED = Strength

# Of two cues that start at the same place, the earlier in this table wins.
CUES = (
    Cue("action ai", r"\b(?:action items?|action|ai)(?: here| for \S+)? (?:is|was|are) (?=to )|\b(?:took|takes?|has|have) (?:an? |the )?(?:action(?: item)?|ai) (?=to )", _anything, _R, _ASSIGNED, "Named as an action item"),
    Cue("able", rf"(?:{_WE}|\byou )(?:should|must|need to|want to) {ADVERBS}(?=be able to )", _verb, _D, _IMPLIED, "A requirement that implies work"),
    Cue("possible", rf"\bit (?:should|must|needs to) {ADVERBS}be (?=possible|easy|easier)", lambda _, __, rest: f"make it {rest}", _D, _IMPLIED, "A requirement that implies work"),
    Cue("may might could", rf"(?:{_WE}|{_OPENING})(?:may|might|could) {ADVERBS}(?:want|wish|need|have|like|decide|choose) (?=to )", _anything, _A, _IMPLIED, "A tentative suggestion"),
    Cue("may might", rf"(?:{_WE}|{_OPENING})(?:may|might) {ADVERBS}(?:want|need) ", _thing, _A, _IMPLIED, "A tentative suggestion"),
    Cue("could might may", rf"{_WE}(?:could|might|may) (?!not |have \w+ed|have been)", _verb, _A, _IMPLIED, "A tentative suggestion"),
    Cue("could might", rf"{_OPENING}(?:could|might) (?=[a-z])", _known_verb, _A, _IMPLIED, "A tentative suggestion"),
    Cue("need needs have must gotta", rf"(?:{_WE}|{_WE_WILL}|{_OPENING})(?:needs? to|must|gotta) |(?:{_WE}|{_WE_WILL})(?:have|has) to ", _verb, _R, _STATED, "A stated need"),
    Cue("should ought", rf"(?:{_WE}|{_OPENING})(?:should|ought to) (?!we |i |have \w+(?:ed|en)\b)", _verb, _R, _STATED, "A clear call for action"),
    Cue("plan plans intend intends aim aims want wants hope expect", rf"(?:{_WE}|{_OPENING})(?:plans?|intends?|aims?|wants?|hope|expect) (?=to |on )(?:on )?", _anything, _R, _STATED, "A stated plan"),
    Cue("planning going looking hoping aiming intending about committed", rf"(?:{_WE_ARE}|{_OPENING})(?:planning|going|looking|hoping|aiming|intending) (?=to |on )(?:on )?", _anything, _R, _STATED, "A stated plan"),
    Cue("like love", rf"(?:{_WE_WOULD}|{_OPENING}would )(?:like|love) (?:to see |to have |to get |(?=an? |some |more |better ))", _doing, _D, _IMPLIED, "A wish that implies work"),
    Cue("like love", rf"(?:{_WE_WOULD}|{_OPENING}would )(?:like|love) (?=to )", _anything, _R, _STATED, "A stated plan"),
    Cue("agreed decided volunteered offered promised", r"\b(?:agreed|volunteered|offered|promised|(?:have|has|we've|was) decided|^decided)(?: that)?:? (?=to |we )", _anything, _R, _STATED, "Agreed in the notes"),
    Cue("decided", r"\bwe decided (?=to )", _anything, _R, _FAINT, "Agreed in the notes"),
    Cue("step steps plan goal priority task focus remains thing work", rf"\b(?:(?:next|first|final|last|remaining) (?:\w+ )?(?:steps?|task|thing)(?: \w+){{0,3}}?|(?:the|our|current) (?:\w+ )?(?:plan|priority|focus)(?: \w+){{0,3}}?|what remains) (?:is|are|will be|would be) ", _anything, _R, _STATED, "A stated plan"),
    Cue("goal goals aim", r"\b(?:goal|aim)(?: \w+){0,3}? (?:is|will be) (?=to )", _anything, _D, _FAINT, "A goal that implies work"),
    Cue("need want", rf"(?:{_WE}|{_WE_WILL}|{_OPENING})need |{_WE}want ", _thing, _D, _IMPLIED, "A need that implies work"),
    Cue("have", r"\bwe (?:still )?have (?:some|more|a lot of) (?=\w+ work to do)", _thing, _R, _STATED, "Named as remaining work"),
    Cue("will ll", rf"{_WE_WILL}|{_OPENING}will (?!we |it |the |this )", _promise, _R, _STATED, "A commitment"),
    Cue("let lets", r"\blet'?s |\blet us ", _promise, _R, _STATED, "A clear call for action"),
    Cue("working", rf"{_WE_ARE}working (?:on |(?=to ))", lambda f, s, rest: _anything(f, s, rest) or f"finish {rest}", _D, _FAINT, "Work that is under way"),
    Cue("considering exploring thinking investigating evaluating", rf"{_WE_ARE}(?:considering|exploring|thinking (?:about|of)|investigating|evaluating) ", lambda _, __, rest: f"evaluate {rest}", _A, _IMPLIED, "Still being considered"),
    Cue("can could please", r"\b(?:can|could) (?:someone|somebody|anyone)(?: please)? ", _known_verb, _R, _STATED, "A request"),
    Cue("we not", rf"{_OPENING}(?:(?:should|shall|could|can|shouldn't|why don't) (?:we|i)|do we (?:want|need) to|why not) ", _verb, _A, _IMPLIED, "Asked as a question"),
    Cue("about", rf"{_OPENING}(?:what|how) about ", _doing, _A, _IMPLIED, "Asked as a question"),
    Cue("if", r"\b(?:what if|wonder(?:ing)? if) (?=we )", lambda f, s, rest: _supposing(f, s, rest.replace("we should ", "we could ", 1)), _A, _IMPLIED, "Asked as a question"),
    Cue("worth", rf"\b(?:(?:might|may|could|would) {ADVERBS}be|probably|is it|it's|it is|^) ?worth(?:while)? (?!not|mention|point|remember)", _anything, _A, _IMPLIED, "A tentative suggestion"),
    Cue("might may could", rf"\b(?:might|may|could) {ADVERBS}(?:be (?:{_GOOD}|possible)|make sense) (?=to )", _anything, _A, _IMPLIED, "A tentative suggestion"),
    Cue("would d", rf"\b(?:would|it'd) {ADVERBS}(?:be {_GOOD}|make sense|help) (?=to )", _anything, _D, _IMPLIED, "A wish that implies work"),
    Cue("if", rf"\b(?:would|it'd|might) {ADVERBS}(?:be {_GOOD}|help) if ", _supposing, _D, _IMPLIED, "A wish that implies work"),
    Cue("time important necessary best", r"\b(?:it's|it is|^) ?(?:time|important|necessary|best) (?=to )", _anything, _D, _FAINT, "A need that implies work"),
    Cue("idea option possibility approach alternative solution improvement extension proposal suggestion direction", r"\b(?:idea|option|possibility|approach|alternative|solution|improvement|extension|direction)(?: \S+){0,5}? (?:would|could|might) be |\b(?:one|another|an|a|possible|future)\b[\w ,]{0,20} (?:idea|possibility|improvement|extension) is ", _anything, _A, _IMPLIED, "Offered as one option"),
    Cue("suggest suggests suggested propose proposes proposed recommend recommends recommended", r"(?<!\bis )(?<!\bnot )\b(?:suggest|propose|recommend)(?:s|e?d)? (?:that )?(?!upgrad|updat|us)", _anything, _D, _IMPLIED, "Suggested in the notes"),
    Cue("can", rf"{_WE}can (?!not |now )", _known_verb, _D, _FAINT, "A possibility that implies work"),
    Cue("there", rf"\bthere (?:should|must|needs to|ought to) {ADVERBS}(?:be|exist) ", _thing, _D, _IMPLIED, "A requirement that implies work"),
    Cue("need needs want", r"\b(?:users|customers|admins|people) (?:\w+ly |still |also )?(?:need|want) (?:to be able to |(?=to ))", lambda f, _, rest: f"allow {f[0].split()[0].lower()} to {rest.removeprefix('to ')}" if "able" in f[0] or "want" in f[0] else None, _D, _IMPLIED, "A need of users"),
    Cue("need want asking asked requested requesting", r"\b(?:users?|customers?|admins|people) (?:\w+ly |still |also )?(?:need|want|(?:keep |are |have |have been )?(?:ask(?:ing|ed) for|request(?:ing|ed))) ", _thing, _R, _STATED, "A need of users"),
    Cue("bug regression leak race typo deadlock vulnerability", r"\b(?:there(?:'s| is| are)|we have|found|noticed|hit|reported|seeing) (?:still |also )?(?=(?:an? )?(?:\w+ ){0,2}(?:bug|regression|leak|race condition|typo|deadlock|vulnerability)s?\b(?! fix| report))(?!no )(?:an? )?", lambda _, __, rest: "fix the " + re.sub(r"^(?:critical|serious|nasty|small|minor|major|weird) ", "", rest), _R, _STATED, "An explicit bug"),
    Cue("no", rf"\b(?:there(?:'s| is| are)|we have) {ADVERBS}no ", lambda f, s, rest: _thing(f, s, "a " + rest if rest.startswith(("way ", "good way", "easy way")) else rest), _D, _FAINT, "A gap that implies work"),
    # The rest follow their subject.
    Cue("would could might nice", rf" (?:(?:would|could|might) {ADVERBS}(?:be {_GOOD}(?: to have)?|help(?: a lot| here)?)|(?:is|are) (?:a )?nice[ -]to[ -]have)(?! to | if | than)\b", _wished, _D, _IMPLIED, "A wish that implies work", True),
    Cue("needed required planned todo", rf" (?:is|are|will be) {ADVERBS}(?:needed|planned|on the roadmap|still (?:required|to ?do))\b(?! (?:when|if|by|because|only))", _wished, _D, _IMPLIED, "A need that implies work", True),
    Cue("should shouldn must needs need ought has have", r" (?:should(?:n't)?|must|(?:will |still |would )?needs? to|ought to|(?:still )?ha(?:s|ve) (?:yet )?to(?= be \w+ed)) ", _requirement, _D, _IMPLIED, "A requirement that implies work", True),
    Cue("needs need use", r" (?:needs?|could use) (?!to )", _named(lambda _, subject, rest: phrasing.from_need(subject, rest)), _D, _IMPLIED, "A need that implies work", True),
    Cue("can", r"(?<=users|.user|dmins|omers) can (?!not|only|now|already)", lambda _, subject, rest: phrasing.from_requirement(subject, f"be able to {rest}"), _D, _FAINT, "A requirement that implies work", True),
    Cue("can", r" can ", _improvable, _D, _FAINT, "A possible improvement", True),
    Cue("could might may", r" (?:could|might|may) ", _improvable, _A, _IMPLIED, "A tentative suggestion", True),
    Cue("could", r" could ", _might, _A, _FAINT, "A tentative suggestion", True),
    Cue("will", r" will (?=(?:\w+ )?be )", _improvable, _D, _FAINT, "A plan that implies work", True),
    Cue(faults.BROKEN_STATES.replace("|", " "), rf" {_IS}(?P<state>{faults.BROKEN_STATES})\b(?! (?:into|down|up|out))", _named(lambda found, subject, rest: faults.from_state(subject, found["state"], rest)), _D, _IMPLIED, "A reported fault", True),
    Cue("slow sluggish outdated date stale undocumented documented untested tested missing lacking confusing unclear misleading incomplete manual mess messy noisy", rf" {_IS}(?P<state>{faults.POOR_STATES})\b", _named(lambda found, subject, rest: faults.from_state(subject, found["state"], rest)), _D, _IMPLIED, "A reported shortcoming", True),
    Cue("crashes crash crashing fails fail failing hangs hang freezes freeze leaks leaking panics segfaults throws times timing work working breaks overflows overlaps returns shows disappears flickers log sign can cannot", rf" {ADVERBS}(?:sometimes |often )?(?=(?:crashes|fails|hangs|freezes|leaks|panics|segfaults|breaks|overflows|overlaps|disappears|flickers|times out|throws an?|(?:crash|fail|hang|freeze|time out) (?:on|when|with|after|if|\w+ly)|(?:returns|shows) (?:an? |the )?(?:wrong|incorrect|stale|5\d\d|404|blank)|(?:is|are|keeps?) (?:still )?(?:crashing|failing|leaking|timing out|not working)|(?:does|do)(?:n't| not) work|no longer works?|(?:can't|cannot) (?:log|sign) ?in)\b)", _named(lambda _, subject, rest: faults.from_misbehaviour(subject, rest)), _D, _IMPLIED, "A reported fault", True),
    Cue("not don doesn lack lacks no", rf" (?:(?:does|do)(?:n't| not) {ADVERBS}(?:yet )?(?P<verb>have|include|support|handle|check|validate|cover|test|monitor|track|show|report|log|provide|offer|expose|document|alert|retry|detect|verify)|lacks?|has no) ", _gap, _D, _FAINT, "A gap that implies work", True),
    Cue("not isn aren", rf" (?:is|are)(?:n't| {ADVERBS}not) (?:yet |very )?{ADVERBS}", _named(lambda _, subject, rest: faults.from_shortfall(subject, rest)), _D, _FAINT, "A gap that implies work", True),
)  # fmt: skip

_TRIGGERED: dict[str, list[int]] = {}
for _place, _cue in enumerate(CUES):
    for _word in _cue.triggers.split():
        _TRIGGERED.setdefault(_word, []).append(_place)
_LETTERS = re.compile(r"[a-z]+")
_SUPPOSED = re.compile(
    r"\b(?:if|when|whenever|whether|unless|until|once|because|since|before|after|where|what|how|why|while|so that|as|whatever|which|(?:don't|do not|not) (?:think|believe|sure)(?: that)?) $",
    re.IGNORECASE,
)


@cache
def _compiled(place: int) -> re.Pattern[str]:
    return re.compile(CUES[place].pattern, re.IGNORECASE)


def hits(sentence: str, floor: Strength) -> Iterator[Hit]:
    """Each cue in a protected sentence that leads to a name, from left to right."""
    places = {place for word in _TRIGGERED.keys() & _LETTERS.findall(sentence.lower()) for place in _TRIGGERED[word]}
    found = [
        (match.start(), place, match)
        for place in places
        if CUES[place].strength >= floor
        for match in _compiled(place).finditer(sentence)
    ]
    for start, place, match in sorted(found, key=lambda each: each[:2]):
        cue, subject = CUES[place], ""
        if cue.needs_subject:
            start, subject = subject_before(sentence, start)
            if not subject:
                continue
        elif _SUPPOSED.search(sentence, max(0, start - 24), start):
            continue
        if phrase := cue.name(match, subject, sentence[match.end() : match.end() + 600]):
            yield Hit(cue, start, match.end(), match[0].strip(), phrase)
