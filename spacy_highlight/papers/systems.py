"""The systems in configs/papers, and the ROUGE that their papers report."""

from typing import NamedTuple


class System(NamedTuple):
    name: str  # of its config, its project command and its folder
    label: str
    segments: str
    published: str = ""


# Table 1: ROUGE-1 / ROUGE-2 on the full CNN/DM test set, for 3 sentences or 4 segments.
LIU_AND_CHEN = [
    System("bilstm-sentence", "Bi-LSTM", "sentences", "38.86 / 17.31"),
    System("bilstm-discourse", "Bi-LSTM", "discourse", "40.36 / 18.42"),
    System("transformer-sentence", "Transformer", "sentences", "38.57 / 17.26"),
    System("transformer-discourse", "Transformer", "discourse", "40.03 / 17.83"),
    System("bert-sentence", "BERT", "sentences", "41.02 / 19.39"),
    System("bert-discourse", "BERT", "discourse", "42.78 / 20.23"),
]
N_SELECTED = {"sentences": 3, "discourse": 4}
PUBLISHED_ON_NEWS = {
    "lead": "40.43 / 17.64",
    "sentences": "53.29 / 32.14",  # the oracles
    "discourse": "57.74 / 35.16",
}

# Table 3: ROUGE-1 / ROUGE-2 / ROUGE-SU4 on DUC-04. The sentence row is its DPP-BERT.
CHO = [
    System("dpp-sentence", "DPP", "sentences", "39.05 / 10.23 / 14.35"),
    System("dpp-tree", "DPP", "tree segments", "39.18 / 10.30 / 14.37"),
]
CHO_LANGUAGE_MODELS = [
    System("dpp-masked-lm", "DPP", "masked-LM segments"),
    System("dpp-xlnet", "DPP", "XLNet segments", "39.26 / 10.70 / 14.47"),
]
PUBLISHED_ON_CLUSTERS = {"LexRank": "34.44 / 7.11 / 11.19"}
