from pathlib import Path
from typing import Annotated

import typer

from mmddp.cli.common import AsJson, collect_garbage_rarely, show, show_json
from mmddp.errors import located


def evaluate(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="Labelled dialogues.")],
    predicted: Annotated[Path, typer.Argument(metavar="PRED", help="The same dialogues, parsed.")],
    protocol: Annotated[
        str, typer.Option(metavar="P", help="How roots count: links, shi, rooted or moddp.")
    ] = "links",
    as_json: AsJson = False,
) -> None:
    """Score predictions, beside attach-to-previous."""
    import mmddp
    from mmddp.console import counted, log
    from mmddp.evaluation.protocols import find_protocol
    from mmddp.report.tables import relation_table, score_table

    collect_garbage_rarely()
    find_protocol(protocol)
    dialogues = mmddp.read(gold), mmddp.read(predicted)
    with located(f"{predicted} against {gold}"):
        result = mmddp.evaluate(*dialogues, protocol)
    if masked := sum(bool(u.extra.get("masked")) for d in dialogues[1] for u in d.utterances):
        log.warning("%s: %s parsed with media masked.", predicted, counted(masked, "utterance"))
    if as_json:
        show_json(result)
    else:
        relations = [relation_table(result)] if result["relations"] else []
        show(score_table(result, predicted.name), *relations)
