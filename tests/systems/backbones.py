"""Tiny random language models of the architectures that `system=llamipa` is meant for."""

import torch
import transformers as hf

from tests.support import FIXTURE

_TEXT = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
    "initializer_range": 0.2,
    "bos_token_id": None,
    "eos_token_id": None,
}
_PLACES = {"rope_parameters": {"rope_type": "default", "mrope_section": [2, 3, 3]}}
_SOUND = {"d_model": 16, "encoder_layers": 1, "encoder_attention_heads": 2, "encoder_ffn_dim": 16}
_SIGHT = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2}
_SIGHT |= {"out_hidden_size": 32, "fullatt_block_indexes": [0]}
_MARKS = {
    "image_token": "<|image_pad|>",
    "video_token": "<|video_pad|>",
    "audio_token": "<|AUDIO|>",
    "vision_bos_token": "<|vision_start|>",
    "vision_eos_token": "<|vision_end|>",
    "audio_bos_token": "<|audio_bos|>",
    "audio_eos_token": "<|audio_eos|>",
}
_TEMPLATE = (
    "{% for part in messages[0].content %}"
    "{% if part.type == 'audio' %}<|audio_bos|><|AUDIO|><|audio_eos|>"
    "{% elif part.type == 'image' %}<|vision_start|><|image_pad|><|vision_end|>"
    "{% else %}{{ part.text }}{% endif %}{% endfor %}"
)
MODALITIES = {
    "llama": "text",
    "qwen2-audio": "text+audio",
    "qwen2.5-vl": "text+video",
    "qwen2.5-omni": "text+audio+video",
}


def save_backbone(kind, folder):
    torch.manual_seed(0)
    tokenizer = hf.PreTrainedTokenizerFast(
        tokenizer_file=str(FIXTURE / "encoders/text/tokenizer.json"),
        pad_token="<pad>",
        extra_special_tokens=_MARKS,
    )
    ids = {name: tokenizer.convert_tokens_to_ids(mark) for name, mark in _MARKS.items()}
    text = _TEXT | {"vocab_size": len(tokenizer)}
    parts = {"tokenizer": tokenizer, "chat_template": _TEMPLATE}
    sound = {"feature_extractor": hf.WhisperFeatureExtractor(feature_size=128, chunk_length=4)}
    sight = {
        "image_processor": hf.Qwen2VLImageProcessor(min_pixels=784, max_pixels=3136),
        "video_processor": hf.Qwen2VLVideoProcessor(),
    }
    seen = {f"{kind}_token_id": ids[f"{kind}_token"] for kind in ("image", "video")}
    seen |= {"vision_start_token_id": ids["vision_bos_token"], "vision_config": _SIGHT}
    if kind == "llama":
        model, processor = hf.LlamaForCausalLM(hf.LlamaConfig(**text)), tokenizer
    elif kind == "qwen2-audio":
        config = hf.Qwen2AudioConfig(
            audio_config=_SOUND | {"max_source_positions": 200},
            text_config=text | {"model_type": "qwen2"},
            audio_token_index=ids["audio_token"],
        )
        model = hf.Qwen2AudioForConditionalGeneration(config)
        processor = hf.Qwen2AudioProcessor(**parts, **sound)
    elif kind == "qwen2.5-vl":
        config = hf.Qwen2_5_VLConfig(text_config=text | _PLACES, **seen)
        model = hf.Qwen2_5_VLForConditionalGeneration(config)
        processor = hf.Qwen2_5_VLProcessor(**parts, **sight)
    else:
        thinker = seen | {
            "text_config": text | _PLACES,
            "audio_config": _SOUND | {"output_dim": 32},
            "audio_token_index": ids["audio_token"],
            "audio_start_token_id": ids["audio_bos_token"],
        }
        config = hf.Qwen2_5OmniConfig(thinker_config=thinker, enable_audio_output=False)
        model = hf.Qwen2_5OmniForConditionalGeneration(config)
        processor = hf.Qwen2_5OmniProcessor(**parts, **sound, **sight)
        folder.mkdir(exist_ok=True)
        torch.save({}, folder / "spk_dict.pt")  # its voices, which a release always has
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder
