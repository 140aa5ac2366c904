import os
from pathlib import Path
from typing import Annotated

import typer
lazy from rich.console import Console

import mmddp
from mmddp.cli.options import Columns, First, Media, Only, Sources, SplitAt
from mmddp.launch import is_first_process
lazy from mmddp.cli.inputs import Selection, check_output
lazy from mmddp.formats import shows_gold
lazy from mmddp.ranks import join_torchrun
lazy from mmddp.report.terminal import graph_lines


def parse(
    sources: Sources,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="M",
            help="A run folder, a model folder, a Hub id, `last` or `last-other`. "
            "[default: the English parser that comes with mmddp]",
        ),
    ] = None,
    media: Media = None,
    decoder: Annotated[
        str | None,
        typer.Option(metavar="D", help="greedy, mst, dag or ilp. [default: the model's]"),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help=".json, .jsonl, .csv, .tsv, .html, .svg, .graphml, .dot or .rels",
        ),
    ] = None,
    candidates: Annotated[
        int,
        typer.Option(min=0, metavar="N", help="Also give each utterance's N next-best parents."),
    ] = 0,
    gates: Annotated[bool, typer.Option("--gates", help="Also give the fusion gates.")] = False,
    mask: Annotated[
        list[str] | None, typer.Option(metavar="MODALITY", help="Go without audio, or video.")
    ] = None,
    mask_bad_media: Annotated[
        bool, typer.Option("--mask-bad-media", help="Go without clips that cannot be read.")
    ] = False,
    segment: Annotated[
        bool, typer.Option("--segment", help="First split English turns into discourse units.")
    ] = False,
    column: Columns = None,
    split_at: SplitAt = None,
    only: Only = None,
    first: First = None,
    store: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where encoded clips are kept.")
    ] = None,
    device: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as cpu or cuda:1. [default: the best]")
    ] = None,
    precision: Annotated[str, typer.Option(metavar="P", help="auto, bf16, 16 or 32.")] = "auto",
) -> None:
    """Predict each dialogue's graph, and print or save it."""
    if output:
        check_output(sources, output)
    dialogues = Selection(column, split_at, media, only, first).read(sources)
    parser = mmddp.Parser.load(model, device=device, precision=precision)
    if media and not mask_bad_media:
        parser.check_viewable(dialogues)
    if segment:
        dialogues = mmddp.segment(dialogues, device=device, precision=precision)
    if shared := "TORCHELASTIC_RUN_ID" in os.environ:
        join_torchrun()
    parsed = parser.parse(
        dialogues,
        decoder=decoder,
        candidates=candidates,
        gates=gates,
        mask=mask or (),
        mask_bad_media=mask_bad_media,
        store=store,
    )
    if shared and not is_first_process():
        return
    if output:
        # Links with scores are an earlier parser's, and no gold.
        labelled = all(link.score is None for dialogue in dialogues for link in dialogue.links)
        mmddp.write(parsed, output, gold=dialogues if labelled and shows_gold(output) else None)
        return
    console = Console(soft_wrap=True)
    for position, dialogue in enumerate(parsed):
        console.print(*graph_lines(dialogue, position), sep="\n", end="\n\n")
