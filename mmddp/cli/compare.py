from pathlib import Path
from typing import Annotated

import typer

from mmddp.cli.options import AsJson, Breakdown, Gold, Protocol, ReportFolder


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
    import mmddp
    from mmddp.cli.inputs import read_predictions
    from mmddp.cli.output import present
    from mmddp.report.scores import comparison_report

    truth, first, second = read_predictions(gold, [a, b], protocol)
    result = mmddp.compare(truth, first, second, protocol)
    present(comparison_report(result, str(a), str(b), breakdown or bool(report)), as_json, report)
