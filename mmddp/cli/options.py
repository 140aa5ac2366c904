"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Files = Annotated[list[Path], Argument(metavar="FILE...", help="Files, or folders of them.")]
Sources = Annotated[
    list[Path],
    Argument(metavar="IN...", help="Dialogue files, tables, subtitles or transcripts, or folders."),
]
Gold = Annotated[Path, Argument(metavar="GOLD", help="Labelled dialogues.")]
Preset = Annotated[str, Argument(metavar="CONFIG", help="A preset, such as stac, or a YAML file.")]
Overrides = Annotated[
    list[str] | None,
    Argument(metavar="[KEY=VALUE]...", help="Such as data.root=my/corpus or output=runs/mine."),
]
Protocol = Annotated[str, Option(metavar="P", help="How roots count: links, shi, rooted or moddp.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON in place of tables.")]
Breakdown = Annotated[
    bool,
    Option("--breakdown", help="Add scores by speakers, distance and length, and label errors."),
]
ReportFolder = Annotated[
    Path | None,
    Option("--report", metavar="DIR", help="Write a page, tables and plots into this folder."),
]
Media = Annotated[
    str | None,
    Option(metavar="PATH", help="A recording, or a pattern: clips/{dialogue}_{utterance}.mp4"),
]
Columns = Annotated[
    list[str] | None,
    Option(metavar="FIELD=NAME", help="A table's own column, as in text=Line. Can be repeated."),
]
SplitAt = Annotated[
    float | None,
    Option(metavar="SECONDS", help="Start a new dialogue after each silence this long."),
]
Cdus = Annotated[
    str, Option(metavar="HOW", help="For Glozz: flatten complex units by head, or distribute.")
]
Only = Annotated[
    list[str] | None,
    Option("--dialogue", metavar="ID", help="Take only this dialogue. Can be repeated."),
]
First = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Take only the first N utterances of each dialogue."),
]
