from pathlib import Path
from typing import Annotated

import typer

import mmddp
from mmddp.cli.options import AsJson, Breakdown, Gold, Protocol, ReportFolder
lazy from mmddp.cli.inputs import read_predictions
lazy from mmddp.cli.output import present
lazy from mmddp.report.scores import comparison_report


def compare(
    gold: Gold,
    a: Annotated[Path, typer.Argument(metavar="PRED_A", help="The same dialogues, parsed.")],
    b: Annotated[Path, typer.Argument(metavar="PRED_B", help="And parsed in another way.")],
    protocol: Protocol = "links",
    breakdown: Breakdown = False,
    as_json: AsJson = False,
    report: ReportFolder = None,
) -> None:
    """Give B's score minus A's, with a paired confidence interval."""
    truth, first, second = read_predictions(gold, [a, b], protocol)
    result = mmddp.compare(truth, first, second, protocol)
    present(comparison_report(result, str(a), str(b), breakdown or bool(report)), as_json, report)
