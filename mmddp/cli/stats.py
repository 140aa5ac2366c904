from pathlib import Path
from typing import Annotated

import typer

from mmddp.cli.common import AsJson, collect_garbage_rarely, show, show_json


def stats(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Dialogue files.")],
    as_json: AsJson = False,
) -> None:
    """Count dialogues, links, labels and problems."""
    import mmddp
    from mmddp.dialogue import mark_partial
    from mmddp.report.tables import stats_table

    collect_garbage_rarely()
    corpora = {str(path): mark_partial(mmddp.read(path)) for path in files}
    each = {name: mmddp.stats(dialogues) for name, dialogues in corpora.items()}
    several = len(each) > 1
    everything = [dialogue for dialogues in corpora.values() for dialogue in dialogues]
    total = mmddp.stats(everything) if several else each[str(files[0])]
    if as_json:
        show_json({**total, "files": each})
    else:
        show(stats_table({**each, "total": total} if several else each))
