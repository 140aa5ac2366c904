import numpy as np

from mmddp.evaluation.scores import Scorer
from mmddp.experiments.analysis import Outcome, analyse
from mmddp.experiments.grid import plan_variants
from tests.support import chat, rewired


def analysed(subset, **error_rates):
    """The findings for a system whose error rate is 0.2, and these with something shuffled."""
    random, scorer = np.random.default_rng(0), Scorer([chat(20)] * 30, "links")

    def cases(rate):
        return scorer.cases([rewired(dialogue, random, rate) for dialogue in scorer.gold])

    text, variant = plan_variants("stac", [], ["text", subset], {})
    plain = cases(0.2)
    controls = {
        k.replace("_", "+"): plain if r is None else cases(r) for k, r in error_rates.items()
    }
    outcomes = [
        Outcome(text, 0, "", {None: cases(0.5), "text": cases(0.9)}),
        Outcome(variant, 0, "", {None: plain, **controls}),
    ]
    return "\n".join(analyse(scorer, [text, variant], outcomes, [], [0])["findings"])


def test_an_ignored_modality_is_named():
    findings = analysed("text+audio+video", text=0.8, audio=None, video=0.6, audio_video=0.6)
    assert "text+audio+video model is significantly better than the text model on Link" in findings
    assert (
        "text+audio+video model is not using audio: shuffling it changes no prediction." in findings
    )
    assert "text+audio+video model uses video: shuffling it changes Link by -" in findings
    assert "one seed" in findings


def test_a_modality_that_only_adds_noise_is_named():
    findings = analysed("text+video", text=0.8, video=0.2)
    assert "text+video model is not using video to any measurable benefit" in findings


def test_modalities_that_stand_in_for_each_other_are_not_called_unused():
    findings = analysed("audio+video", audio=0.2, video=0.2, audio_video=0.7)
    assert "needs audio or video, but can do without audio alone" in findings
    assert "not using" not in findings
    assert "Add the subset `none`" in findings
