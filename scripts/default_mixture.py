"""The default parser's training data: four corpora, balanced, in the forms that users' text takes.

docs/default-parser.md gives the reasons for each step.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from random import Random

from mmddp import Dialogue, Link, load_config
from mmddp.corpora.splits import load_splits
from mmddp.dialogue import RELATIONS

PASSES = {"stac": 5, "molweni": 1.3, "msdc": 1.3, "ami": 2}
THREAD_PASSES = {"stac": 3, "molweni": 0.15}
DEV_DIALOGUES = {"stac": 103, "molweni": 130, "msdc": 16, "ami": 4}
AMI_DEV_SERIES = "ES2005"  # taken from AMI's train split, which leaves its dev split for scoring


def load_corpus(data: Path, name: str) -> dict[str, list[Dialogue]]:
    return load_splits(load_config(name, [f"data.root={data / name}"]).data).dialogues


def mixture(data: Path, corpora: Collection[str], seed: int) -> dict[str, list[Dialogue]]:
    random = Random(seed)
    mixed: dict[str, list[Dialogue]] = {"train": [], "dev": []}
    for name in corpora:
        splits = load_corpus(data, name)
        train, dev = ([sdrt_only(d) for d in splits[split]] for split in ("train", "dev"))
        if name == "ami":
            dev = [d for d in train if str(d.id).startswith(AMI_DEV_SERIES)]
            train = [d for d in train if d not in dev]
        mixed["dev"] += dev[: DEV_DIALOGUES[name]]
        copies = repeated(train, PASSES[name], random)
        if name == "ami":
            copies = [part for d in copies for part in excerpts(continued(d, random), random)]
        mixed["train"] += [varied(dialogue, 0.1, random) for dialogue in copies]
        threads = (
            one_thread(d, random) for d in repeated(train, THREAD_PASSES.get(name, 0), random)
        )
        mixed["train"] += [varied(d, 0.8, random) for d in threads if len(d.utterances) > 3]
    return mixed


def repeated(dialogues: Sequence[Dialogue], passes: float, random: Random) -> list[Dialogue]:
    shuffled = random.sample(dialogues, len(dialogues))
    return list(islice(cycle(shuffled), round(passes * len(dialogues))))


def sdrt_only(dialogue: Dialogue) -> Dialogue:
    """A link with a label of its corpus's own stays a link, without the label."""
    links = [k if k.relation in RELATIONS else replace(k, relation=None) for k in dialogue.links]
    return replace(dialogue, links=links)


def keeping(dialogue: Dialogue, units: Sequence[int]) -> Dialogue:
    places = {unit: place for place, unit in enumerate(units)}
    links = [
        replace(link, parent=places[link.parent], child=places[link.child])
        for link in dialogue.links
        if link.parent in places and link.child in places
    ]
    return replace(dialogue, utterances=[dialogue.utterances[u] for u in units], links=links)


def continued(meeting: Dialogue, random: Random) -> Dialogue:
    """AMI links only replies, which would teach that nobody follows on from their own words."""
    attached, said = {link.child for link in meeting.links}, meeting.utterances
    added = [
        Link(child - 1, child)
        for child in range(1, len(said))
        if child not in attached and said[child].speaker == said[child - 1].speaker
        if random.random() < 0.25
    ]
    return replace(meeting, links=[*meeting.links, *added])


def excerpts(meeting: Dialogue, random: Random) -> Iterator[Dialogue]:
    """Pieces that each fit one window, so that no utterance is read twice."""
    start, size = 0, len(meeting.utterances)
    while start < size:
        end = min(start + random.randint(30, 64), size)
        if len((excerpt := keeping(meeting, range(start, end))).links) > 4:
            yield excerpt
        start = end


def one_thread(dialogue: Dialogue, random: Random) -> Dialogue:
    """One long path through the graph with a few asides, which reads like a scripted scene."""
    paths = [[unit] for unit in range(len(dialogue.utterances))]
    for parent, child in sorted(dialogue.pairs(), key=lambda pair: pair[::-1]):
        if parent < child:
            paths[child] = [*paths[parent], child]
    path = max(paths, key=lambda path: len(path) * random.uniform(0.6, 1))
    asides = {child for parent, child in dialogue.pairs() if parent in path and parent < child}
    return keeping(dialogue, sorted({*path, *(u for u in sorted(asides) if random.random() < 0.2)}))


def varied(dialogue: Dialogue, edited_share: float, random: Random) -> Dialogue:
    """The dialogue, perhaps edited like a script or as bare as speech recognition leaves it."""
    said = dialogue.utterances
    if random.random() < edited_share:
        said = [replace(u, text=edited(u.text)) for u in said]
    elif random.random() < 0.15:
        said = [replace(u, text=bare(u.text)) for u in said]
    if random.random() < 0.12:
        said = [replace(u, speaker=None) for u in said]
    if random.random() < 0.3:  # so that having times, or none, does not give the corpus away
        spans = (
            [(None, None)] * len(said) if said[0].start is not None else spoken(dialogue, random)
        )
        said = [
            replace(u, start=start, end=end) for u, (start, end) in zip(said, spans, strict=True)
        ]
    return replace(dialogue, utterances=said)


def edited(text: str) -> str:
    text = re.sub(r" (?=[,.?!:;]( |$)|n't\b|'(s|m|d|re|ve|ll)\b)", "", text.strip())
    text = re.sub(r"\bi\b", "I", text[:1].upper() + text[1:])
    return text + "." * text[-1:].isalnum()


def bare(text: str) -> str:
    return " ".join(re.findall(r"[\w']+", edited(text).lower())) or text


def spoken(dialogue: Dialogue, random: Random) -> Iterator[tuple[float, float]]:
    """Made-up times, as of subtitles."""
    clock, pause = 0.0, random.choice([0.02, 0.3, 1.0])
    for utterance in dialogue.utterances:
        start = clock + random.expovariate(1 / pause)
        clock = start + 0.5 + random.uniform(0.2, 0.4) * len(utterance.text.split())
        yield round(start, 2), round(clock, 2)
