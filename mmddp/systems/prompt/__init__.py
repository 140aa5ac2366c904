"""Zero- and few-shot parsing by a language model behind an OpenAI-compatible endpoint."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random
from typing import Any

from mmddp.config import Config
from mmddp.config.stored import Description, Shot
from mmddp.console import counted, log, track
from mmddp.corpora.splits import Splits, learnable_labels
from mmddp.dialogue import RELATIONS, Dialogue, Link
from mmddp.errors import InputError
from mmddp.features.examples import Examples
from mmddp.features.media import unencoded
from mmddp.features.store import FeatureStore
from mmddp.parser.base import INVALID, ParseOptions
from mmddp.parser.folder import SavedModel
from mmddp.parser.graphs import noted
from mmddp.parser.stored import StoredParser
from mmddp.systems.prompt import wording
from mmddp.systems.prompt.attachments import attachments
from mmddp.systems.prompt.endpoint import Endpoint, Message, check_endpoint


class PromptParser(StoredParser):
    def predict(self, dialogues: list[Dialogue], options: ParseOptions) -> list[Dialogue]:
        config, labels = self.description.config, self.description.labels
        if options.decoder or options.candidates or options.gates:
            raise InputError("system=prompt has no scores. Drop the decoder, candidates and gates.")
        endpoint = Endpoint(config.prompt, FeatureStore(options.store).folder / "replies")
        examples = self.examples(dialogues, options, unencoded(config))
        opening: list[Message] = [{"role": "system", "content": wording.task(labels)}]
        for shot in self.description.shots:
            opening.append({"role": "user", "content": shot.question})
            opening.append({"role": "assistant", "content": shot.answer})

        def ask(number: int) -> str:
            text = wording.question(examples, examples.windows[number])
            parts = attachments(examples, number) if config.media_modalities else []
            content = [*parts, {"type": "text", "text": text}] if parts else text
            return endpoint.reply([*opening, {"role": "user", "content": content}])

        links: defaultdict[int, list[Link]] = defaultdict(list)
        notes: list[list[dict[str, Any]]] = [[{} for _ in d.utterances] for d in dialogues]
        with ThreadPoolExecutor(config.prompt.concurrency) as pool:
            count = len(examples.windows)
            replies = track(pool.map(ask, range(count)), "Asking", count)
            for window, reply in zip(examples.windows, replies, strict=True):
                found, invalid = wording.read_answer(reply, window, labels, config.window.reach)
                links[window.dialogue] += found
                for child, fault in invalid.items():
                    notes[window.dialogue][child][INVALID] = fault
        if faults := sum(INVALID in note for each in notes for note in each):
            log.warning("The answer was missing or invalid for %s.", counted(faults, "utterance"))
        return [
            replace(noted(examples, position, notes[position]), links=links[position])
            for position in range(len(dialogues))
        ]


def load(saved: SavedModel) -> PromptParser:
    return PromptParser(saved)


def fit(config: Config, splits: Splits) -> SavedModel:
    """Nothing is learned. The seed draws the worked examples from train."""
    check_endpoint(config.prompt)
    train, settings = splits.dialogues["train"], config.model_part()
    labels = learnable_labels(train) or list(RELATIONS)
    whole = [d for d in train if d.links and not d.partial and all(d.pairs().values())]
    if len(whole) < (count := config.prompt.shots):
        raise InputError(
            f"prompt.shots is {count}, and train has {counted(len(whole), 'dialogue')} with full "
            "labels. Lower it."
        )
    examples = Examples(Random(config.seed).sample(whole, count), settings, labels)
    shots = tuple(
        Shot(question=wording.question(examples, window), answer=wording.answer(examples, window))
        for window in examples.windows
        if window.units.start == 0
    )
    return SavedModel(Description(system="prompt", labels=labels, config=settings, shots=shots), {})
