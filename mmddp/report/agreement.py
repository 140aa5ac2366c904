"""The report of `agree`."""

from collections.abc import Iterator

from mmddp.console import counted
from mmddp.report.document import Report, Section, Table
from mmddp.report.scores import Result
from mmddp.report.text import vote_summary, wrap

_STATISTICS = {"Cohen": "Cohen's kappa", "Fleiss": "Fleiss' kappa"}
_METHOD = (
    "For links, an item is an utterance with the distances to its parents. "
    "For labels, it is a pair that everyone linked and labelled."
)


def agreement_report(result: Result) -> Report:
    rows = [
        [name.title(), *(result[name][key] for key in ("kappa", "observed", "items"))]
        for name in ("links", "labels")
    ]
    title = f"{_STATISTICS[result['statistic']]} of {', '.join(result['annotators'])}"
    table = Table("agreement", title, ["On", "Kappa", "Agreed %", "Items"], rows, _METHOD)
    count = counted(len(result["disagreements"]), "disagreement") + "."
    listing = Section("Disagreements", [], statements=[*_disagreements(result), count])
    return Report(title, _METHOD, [listing, Section("Agreement", [table])], result)


def _disagreements(result: Result) -> Iterator[str]:
    for item in result["disagreements"]:
        start, *more = wrap(item["text"][:200], 40)
        yield (
            f"Dialogue {item['dialogue']}, {item['parent']} → {item['child']} "
            f"“{start}{'…' * bool(more)}”: {vote_summary(item['votes'])}"
        )
