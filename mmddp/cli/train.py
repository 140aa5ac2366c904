import mmddp
from mmddp.cli.options import Overrides, Preset
from mmddp.launch import is_first_process
lazy from mmddp.cli.output import show_run


def train(config: Preset, overrides: Overrides = None) -> None:
    """Train a parser, keep the best on dev, and score it.

    Running the same command again resumes an interrupted run.
    """
    settings = mmddp.load_config(config, overrides or [])  # before the wait for torch
    run = mmddp.train(settings)
    if is_first_process():
        show_run(run)
