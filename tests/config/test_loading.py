import pytest

from mmddp import InputError, load_config
from mmddp.config.loading import presets
from tests.support import FIXTURE


@pytest.mark.parametrize("preset", presets())
def test_any_preset_takes_the_moddp_system(preset):
    plain, moddp = load_config(preset), load_config(preset, ["system=moddp"])
    assert (moddp.text.scope, moddp.network.width, moddp.decoder) == ("utterance", 300, "greedy")
    assert (moddp.text.encoder, moddp.data) == (plain.text.encoder, plain.data)
    assert plain.trainer["max_epochs"] > 0


def test_later_sources_win(tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text("preset: stac\nsystem: moddp\nseed: 1\nnetwork: {width: 64}\n")
    config = load_config(file, ["seed=2", "data.test=null", "trainer.max_steps=3"])
    assert (config.name, config.seed, config.network.width) == ("mine", 2, 64)
    assert (config.protocol, config.text.scope, config.data.test) == ("shi", "utterance", None)
    assert config.trainer["max_steps"] == 3


@pytest.mark.parametrize("text", ["no", "010", "1e3", "a=b"])
def test_names_stay_as_typed(text):
    assert load_config("stac", [f"output={text}"]).output == text


def test_a_media_pattern_is_not_yaml():
    pattern = "{dialogue}_{utterance}.mp4"
    assert load_config("stac", [f"data.media={pattern}"]).data.media == pattern


@pytest.mark.parametrize(
    "text", ["[video,text]", "video,text", "Text+Video", "[text, video, text]"]
)
def test_modalities(text):
    assert load_config("stac", [f"modalities={text}"]).modalities == ["text", "video"]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("data.rot=x", "unknown key 'data.rot'. Did you mean data.root?"),
        ("seed=many", "seed is 'many'"),
        ("modalities=[smell]", "modalities is 'smell'"),
        ("modalities=", "modalities: is empty"),
        ("system=other", "system is 'other'"),
        ("optimizer.lr=-1", "optimizer.lr is '-1'"),
        ("optimizer.lr=nan", "optimizer.lr is 'nan'"),
        ("network.width=30", "multiple of heads"),
        ("window.size=10", "must exceed reach"),
        ("text=roberta", "is a section"),
        ("seed", "key=value"),
        ("audio.layers=[1,", "not valid YAML"),
        ("output=${nothing}", "nothing"),
    ],
)
def test_bad_settings(override, message):
    with pytest.raises(InputError) as error:
        load_config("stac", [override])
    assert message in str(error.value)


def test_a_runs_settings_cannot_be_renamed_as_another_system():
    with pytest.raises(InputError, match="holds the settings of system=default"):
        load_config(FIXTURE / "run/config.yaml", ["system=moddp"])


def test_yaml_runs_no_code(tmp_path):
    file = tmp_path / "bad.yaml"
    file.write_text(f"seed: !!python/object/apply:os.mkdir ['{tmp_path}/ran']")
    with pytest.raises(InputError, match="not valid YAML"):
        load_config(file)
    assert not (tmp_path / "ran").exists()
