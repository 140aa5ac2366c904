"""Write tests/fixtures/format-N: a run folder of the current format, over tiny random encoders.

Run this once for each new format version. Older fixtures stay as they are, to prove that they
still open. Usage: python scripts/make_format_fixture.py
"""

import json
import os
import shutil
import tempfile
from pathlib import Path

import torch
import transformers as hf

import mmddp
from mmddp.config.stored import FORMAT
from mmddp.demo import CORPUS

FOLDER = Path(__file__).parent.parent / "tests" / "fixtures" / f"format-{FORMAT}"
SIZE = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
MODALITIES = ("text", "audio", "video")


def make_encoders() -> None:
    torch.manual_seed(0)
    texts = [u.text for d in mmddp.read(CORPUS / "train.jsonl") for u in d.utterances]
    tokenizer = hf.RobertaTokenizer().train_new_from_iterator(texts, 500)
    text = hf.RobertaConfig(
        **SIZE,
        vocab_size=len(tokenizer),
        num_hidden_layers=1,
        max_position_embeddings=130,
        pad_token_id=tokenizer.pad_token_id,
        initializer_range=0.2,
    )
    audio = hf.Wav2Vec2Config(
        **SIZE,
        num_hidden_layers=3,
        conv_dim=[8] * 7,
        num_conv_pos_embeddings=8,
        num_conv_pos_embedding_groups=2,
    )
    video = hf.ViTConfig(**SIZE, num_hidden_layers=1, image_size=32, patch_size=8)
    parts = {
        "text": (text, tokenizer),
        "audio": (audio, hf.Wav2Vec2FeatureExtractor()),
        "video": (video, hf.ViTImageProcessor(size={"height": 32, "width": 32})),
    }
    for modality, (config, preprocessor) in parts.items():
        hf.AutoModel.from_config(config).save_pretrained(f"encoders/{modality}")
        preprocessor.save_pretrained(f"encoders/{modality}")


def make_data() -> None:
    Path("data").mkdir()
    for split in ("train", "dev", "test"):
        line = (CORPUS / f"{split}.jsonl").read_text().splitlines()[0]
        Path(f"data/{split}.jsonl").write_text(line + "\n")
        shutil.copy(CORPUS / json.loads(line)["media"], "data")


def main() -> None:
    FOLDER.mkdir(parents=True)
    os.chdir(FOLDER)
    make_encoders()
    make_data()
    encoders = [f"{modality}.encoder=encoders/{modality}" for modality in MODALITIES]
    settings = ["network.width=16", "trainer.precision=32", "trainer.logger=false"]
    with tempfile.TemporaryDirectory() as os.environ["MMDDP_STORE"]:
        mmddp.train("draddp", ["data.root=data", "output=run", *encoders, *settings])
    Path("run/.lock").unlink(missing_ok=True)
    # The fixture must open wherever it is checked out.
    description = Path("run/model/model.json")
    description.write_text(description.read_text().replace(str(Path.cwd()), "../.."))


if __name__ == "__main__":
    main()
