from typing import Annotated

import typer

from mmddp.cli.common import is_first_process, show_run


def train(
    config: Annotated[
        str,
        typer.Argument(metavar="CONFIG", help="stac, molweni, msdc, moddp, draddp or a YAML file."),
    ],
    overrides: Annotated[
        list[str] | None,
        typer.Argument(metavar="[KEY=VALUE]...", help="Such as data.root=my/corpus or seed=1."),
    ] = None,
) -> None:
    """Train a parser, keep the best on dev, and score it.

    Running the same command again resumes an interrupted run.
    """
    import mmddp

    settings = mmddp.load_config(config, overrides or [])  # before the wait for torch
    run = mmddp.train(settings)
    if is_first_process():
        show_run(run)
