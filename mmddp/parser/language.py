"""Telling the user when a model is given a language that it does not know."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from mmddp.console import counted, log
from mmddp.dialogue import Dialogue

_DIALOGUES, _UTTERANCES, _CHARACTERS = 50, 40, 1000  # what is sampled
_UNLIKELY = 1e-4  # low enough that English chat, with its smileys and shorthand, passes


def check_language(dialogues: Sequence[Dialogue], language: str) -> None:
    sample = dialogues[:: len(dialogues) // _DIALOGUES + 1]
    others = Counter(filter(None, (_other_language(dialogue, language) for dialogue in sample)))
    if others:
        log.warning(
            "This model knows only the language %r, and %d of %s checked seem to be in %r. Its "
            "graphs will be poor: train a model with an encoder for that language.",
            language,
            others.total(),
            counted(len(sample), "dialogue"),
            others.most_common(1)[0][0],
        )


def _other_language(dialogue: Dialogue, language: str) -> str | None:
    spread = dialogue.utterances[:: len(dialogue.utterances) // _UTTERANCES + 1]
    ranked = _identifier().rank(" ".join(u.text for u in spread)[:_CHARACTERS].lower())
    return str(ranked[0][0]) if dict(ranked).get(language, 1) < _UNLIKELY else None


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
