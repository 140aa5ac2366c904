"""Praat's TextGrid files, long or short, with an interval tier for each speaker."""

import re

from praatio.utilities.errors import PraatioException
from praatio.utilities.textgrid_io import parseTextgridStr

from mmddp.dialogue import Dialogue, Utterance
from mmddp.errors import InputError, located, shown
from mmddp.formats import values
from mmddp.formats.source import Source
from mmddp.formats.transcripts.assembly import assembled, by_time

# A tier's class, name, start and end, then its number of intervals.
_SIZE = re.compile(r'"IntervalTier"\n(?:.*\n){3}\D*(\d+)\n')
_FIX = "Save it from Praat as a text file."


def read(source: Source) -> list[Dialogue]:
    text = "".join(f"{line}\n" for line in source.lines() if line)
    # The library counts the header's lines, so it is given one that is as Praat writes it.
    text = 'File type = "ooTextFile"\nObject class = "TextGrid"\n' + text.partition('"TextGrid"')[2]
    try:
        tiers = parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]
    except PraatioException, LookupError, ValueError:
        raise InputError(f"is not a whole TextGrid. {_FIX}") from None
    tiers = [tier for tier in tiers if tier["class"] == "IntervalTier"]
    utterances = []
    for tier, size in zip(tiers, _SIZE.findall(text), strict=False):
        with located(f"tier {shown(tier['name'])}"):
            if len(tier["entries"]) != int(size):  # the library stops quietly at a broken one
                raise InputError(f"has {len(tier['entries'])} of its {size} intervals. {_FIX}")
            for number, (start, end, label) in enumerate(tier["entries"], start=1):
                with located(f"interval {number}"):
                    times = values.seconds("xmin", start), values.seconds("xmax", end)
                    utterances.append(Utterance(label, tier["name"], *times))
    return assembled(by_time(utterances), source)
