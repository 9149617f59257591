"""Any result as the live page shows it: sentences, key figures, charts, and then the rest."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from simcasino._errors import Argument, respelt
from simcasino._model.terms import TERMS, SessionTerms, Unit
from simcasino._report import replay
from simcasino._report.charts.selection import charts_of
from simcasino._report.document import Document, Paragraph
from simcasino._report.formats.markup import Gallery, Part, rendered
from simcasino._report.live.charts import LiveChart, of_study
from simcasino._report.live.felt import as_typed
from simcasino._report.live.playback import Playback, playback_of
from simcasino._report.study import comparison, trace
from simcasino._report.study.rows import says_something
from simcasino._report.wording import words
from simcasino._report.wording.marks import Mark, marked
from simcasino._report.wording.notices import merged
from simcasino._results.best import BestFindings
from simcasino._results.exact import ExactFindings
from simcasino._results.figures import OF_A_STUDY
from simcasino._results.findings import Findings
from simcasino._results.replay import Trace
from simcasino._results.study import StrategyFindings, StudyFindings

_KEY_FIGURES = ("net", "goal_kept", "ahead", "short", "ruin")


@dataclass(frozen=True)
class LiveAnswer:
    """`opening`, `figures` and `details` are HTML. The charts stand between the last two.

    `terms` has the value of each term that a study was played on, `sum_to_bring` the bankroll that
    it found, and `plan` the text of a strategy that `best` found.
    """

    subtitle: str
    opening: str
    details: str
    figures: str = ""
    charts: tuple[LiveChart, ...] = ()
    playback: Playback | None = None
    terms: Mapping[str, str] = field(default_factory=dict)
    sum_to_bring: str = ""
    plan: str = ""


def html_of(parts: Iterable[Part]) -> str:
    """Return some parts of a report as HTML, in which all text is escaped."""
    return rendered("blocks.html", parts=list(parts))


def live_answer(
    found: Findings, document: Document, spell: Callable[[Argument], str]
) -> LiveAnswer:
    """Return what is shown of some findings, whose report is `document`."""
    document = document.spelt(spell)
    warnings = [
        Paragraph(f"Warning: {respelt(each, spell)}", "note") for each in merged(found.warnings)
    ]
    if isinstance(found, StudyFindings) and (session := found.strategies[0].trace):
        said = [*words.alarms(found.verdict, found.partial), _about_session(session), *warnings]
        ledger = replace(document, blocks=list(trace.blocks(session, "", full=False))).spelt(spell)
        return LiveAnswer(
            document.subtitle,
            html_of(said),
            html_of(ledger.blocks),
            playback=playback_of(session),
            terms=_terms_as_typed(session.terms),
        )
    opening = html_of([*document.answer, *warnings])
    answer = LiveAnswer(document.subtitle, opening, html_of(document.blocks))
    if isinstance(found, StudyFindings):
        return _with_study(answer, found)
    if isinstance(found, ExactFindings) and not found.go_first:
        return answer  # since an edit of the game should not wait for matplotlib
    charts = [chart for chart in charts_of(found) if not chart.is_detail]
    plan = found.strategy if isinstance(found, BestFindings) else None
    return replace(answer, figures=html_of([Gallery(charts)]), plan=plan or "")


def _about_session(session: Trace) -> Paragraph:
    """Return which session this is, how it ended, and with what."""
    ending, bankroll, _ = replay.result_blocks(session)
    return Paragraph(f"{trace.title(session)}. {ending.text} {bankroll.text}")


def _with_study(answer: LiveAnswer, found: StudyFindings) -> LiveAnswer:
    """Return the answer with a study's charts, and its key figures or its table of strategies."""
    first, *others = found.strategies
    answer = replace(answer, charts=tuple(of_study(found.strategies)))
    if others:
        return replace(answer, figures=html_of(comparison.one_table(found)))
    needed = first.needed_in_full.bankroll if first.needed_in_full else None
    return replace(
        answer,
        figures=rendered("key_figures.html", tiles=list(_key_figures(first))),
        terms=_terms_as_typed(first.terms),
        sum_to_bring=as_typed(words.as_written(needed)) if needed else "",
    )


def _key_figures(found: StrategyFindings) -> Iterator[tuple[str, str, str]]:
    """Yield the label and the value of each figure that matters most, and how it is known."""
    for figure in (OF_A_STUDY[name] for name in _KEY_FIGURES):
        cell = marked(figure.of(found), figure.is_share)
        if not says_something(figure, found):
            continue
        if cell.marks and figure.is_unsure(found):
            yield figure.label, "not known", "rare results may be missing"
        elif Mark.INTERVAL in cell.marks:
            yield figure.label, cell.text, "simulated, 95% interval"
        elif figure.is_share and 0 < (figure.of(found).exact or 0) < words.NEGLIGIBLE:
            yield figure.label, f"< {words.percent(words.NEGLIGIBLE)}", "exact"
        else:
            yield figure.label, cell.text, "simulated" if cell.marks else "exact"


def _terms_as_typed(terms: SessionTerms) -> dict[str, str]:
    """Return each amount and count that is in force, by the name of its term."""
    typed = {"rounds": "unlimited"} if terms.cap else {}
    for term in TERMS.values():
        value = getattr(terms, term.name, None)
        if value and term.unit not in (Unit.SWITCH, Unit.SHARE):
            typed[term.name] = as_typed(value) if term.unit is Unit.MONEY else str(value)
    return typed
