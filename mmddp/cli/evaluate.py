from pathlib import Path
from typing import Annotated

import typer

import mmddp
from mmddp.cli.options import AsJson, Breakdown, Gold, Protocol, ReportFolder
lazy from mmddp.cli.inputs import read_predictions
lazy from mmddp.cli.output import present
lazy from mmddp.report.scores import evaluation_report


def evaluate(
    gold: Gold,
    predicted: Annotated[Path, typer.Argument(metavar="PRED", help="The same dialogues, parsed.")],
    protocol: Protocol = "links",
    breakdown: Breakdown = False,
    as_json: AsJson = False,
    report: ReportFolder = None,
) -> None:
    """Score predictions, beside attach-to-previous."""
    truth, parsed = read_predictions(gold, [predicted], protocol)
    result = mmddp.evaluate(truth, parsed, protocol, breakdown=breakdown or bool(report))
    present(evaluation_report(result, predicted.name), as_json, report)
