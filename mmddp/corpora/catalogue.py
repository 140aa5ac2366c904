"""Where the public corpora live, pinned to a commit and to each file's git blob id."""

from typing import NamedTuple


class Corpus(NamedTuple):
    repository: str
    commit: str
    folder: str
    files: dict[str, str]
    licence: str


CORPORA = {
    "stac": Corpus(
        "chuyuanli/Seq2Seq-DDP",
        "92785a95d3b2b42575cd097c55527329bee920ab",
        "data/stac",
        {
            "train.json": "b8fec0a6d2fd4165b97fc4c4d8d28fed43fc2532",
            "dev.json": "312601bef62f08fc889d113bbc260a14af7cced0",
            "test.json": "df95cc11b088b7135777f2ec7fe51a8730fe79f8",
        },
        "CC BY-NC-SA 4.0",
    ),
    "molweni": Corpus(
        "HIT-SCIR/Molweni",
        "2eb681d7e610ee3fda4ab3b4cc364554bd17ee67",
        "DP",
        {
            "train.json": "2c1e1758b49840e2d25816c2dfb34906d7000ed0",
            "dev.json": "b2d9ad4a83bd21dcf47bfb8c565aae4b492ab851",
            "test.json": "0160eb8d5020b8fc8e5f8e4b723fd756fde52b5b",
        },
        "Apache-2.0",
    ),
    "msdc": Corpus(
        "linagora-labs/MinecraftStucturedDialogueCorpus",
        "8a02832add319006fbed72284ebc4930b28adfe4",
        "data/reformat",
        {
            "TRAIN_307_bert_reformat.json": "43d82736ca7ce445d1addfc9354cb4bf85c6a558",
            "VAL_100_bert_reformat.json": "c551a639d0671ef2779e03c5e0c117a60e0f6839",
            "DEV_32_bert_reformat.json": "9c444e622d2d4247d4eabba5d157fe5e6ba63305",
            "TEST_101_bert_reformat.json": "ceffc313ee9c4aefe55b229a0f96fd7cc43d80ed",
        },
        "CC0",
    ),
    "moddp": Corpus(
        "Suda-iaiNLP/MODDP",
        "3a4dbee234f25e467b1fbafa85c536bca062d22e",
        "dataset",
        {
            "train.csv": "ab588ca4aeecee01d0adc520f30a07cc00788623",
            "eval.csv": "39e0a879afba62585c713446aeec876b93bb5f8b",
            "test.csv": "17d503b1476e848322c0a1cb9d5a8ae9ecb3ff41",
        },
        "none stated",
    ),
}
