import re
from typing import Annotated

import typer

import mmddp
from mmddp.cli.options import Overrides, Preset
from mmddp.errors import InputError, shown
from mmddp.launch import is_first_process
lazy from mmddp.cli.output import show_sections
lazy from mmddp.report.ablation import ablation_report
lazy from mmddp.report.folder import PAGE

_COMMA = re.compile(r"\s*,\s*(?![^\[\]]*\])")  # one inside [ ] belongs to a list


def ablate(
    config: Preset,
    overrides: Overrides = None,
    modalities: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIST",
            help="Such as none,text,text+audio. [default: every subset; with --vary, the config's]",
        ),
    ] = None,
    seeds: Annotated[
        str, typer.Option(metavar="N", help="How many seeds, or a list such as 1,2,3.")
    ] = "3",
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B", help="A config key and its values. Can be repeated."),
    ] = None,
) -> None:
    """Train modality subsets or settings over seeds, and report how they differ.

    Running the same command again skips finished runs and resumes an interrupted one.
    """
    if not re.fullmatch(r"\d{1,3}|(\d{1,10},)+\d{0,10}", seeds := seeds.replace(" ", "")):
        raise InputError(f"--seeds is {shown(seeds)}. Give a count under 1000, or a list: 1,2,3.")
    values: dict[str, list[str]] = {}
    for setting in vary or []:
        key, _, listed = setting.partition("=")
        values.setdefault(key, []).extend(_COMMA.split(listed))
    folder, results = mmddp.ablate(
        config,
        overrides or [],
        modalities=_COMMA.split(",".join(modalities)) if modalities else None,
        seeds=[int(seed) for seed in seeds.split(",") if seed] if "," in seeds else int(seeds),
        vary=values,
    )
    if is_first_process():
        show_sections(reversed(ablation_report(results).sections[:2]))  # scores, then findings
        print(f"The report is {folder / PAGE}, with its tables and plots beside it.")
    if failed := len(results["failures"]):
        raise InputError(f"{failed} of the runs failed. Mend the cause and repeat the command.")
