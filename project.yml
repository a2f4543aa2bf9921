title: "spacy-highlight"
description: >
  Train and evaluate sub-sentence highlighters. `all` fine-tunes the shipped model on a JSONL
  corpus; `model` builds the shipped model from the full corpora.

vars:
  # A folder with train.jsonl, dev.jsonl and test.jsonl
  corpus: "corpus"
  max_words: 60
  steps: 200
  gpu_id: -1
  # A folder with cnndm/, scisumm/ and gum/; `convert-assets` fills it if it is empty
  data: "assets/data"

directories: ["assets", "training"]

assets:
  - dest: "assets/cnndm/train.parquet"
    url: "https://huggingface.co/datasets/abisee/cnn_dailymail/resolve/main/3.0.0/train-00000-of-00003.parquet"
    extra: true
  - dest: "assets/cnndm/dev.parquet"
    url: "https://huggingface.co/datasets/abisee/cnn_dailymail/resolve/main/3.0.0/validation-00000-of-00001.parquet"
    extra: true
  - dest: "assets/cnndm/test.parquet"
    url: "https://huggingface.co/datasets/abisee/cnn_dailymail/resolve/main/3.0.0/test-00000-of-00001.parquet"
    extra: true
  - dest: "assets/scisumm"
    git:
      repo: "https://github.com/WING-NUS/scisumm-corpus"
      branch: "master"
      path: "data/Training-Set-2019/Task2/From-ScisummNet-2019"
    extra: true
  - dest: "assets/gum/dep"
    git:
      repo: "https://github.com/amir-zeldes/gum"
      branch: "V11.1.0"
      path: "dep"
    extra: true
  - dest: "assets/gum/splits.md"
    url: "https://raw.githubusercontent.com/amir-zeldes/gum/V11.1.0/splits.md"
    extra: true

workflows:
  all: [convert, label, train, evaluate, visualize]
  model:
    - convert-assets
    - teach
    - label-reader
    - train-reader
    - label-quality
    - train-quality
    - train-relevance
    - bundle
    - report

commands:
  - name: "convert"
    help: "Check the corpus, and write its test split as Docs"
    script:
      - "python -m spacy_highlight.training.convert '${vars.corpus}' training/custom/test.spacy"
    deps: ["${vars.corpus}"]
    outputs: ["training/custom/test.spacy"]

  - name: "label"
    help: "Segment the train and dev splits, and mark the ROUGE oracle's highlights"
    script:
      - "python -m spacy_highlight.training.label '${vars.corpus}' training/custom --max-words ${vars.max_words}"
    deps: ["${vars.corpus}"]
    outputs: ["training/custom/train", "training/custom/dev"]

  - name: "train"
    help: "Fine-tune the shipped quality model"
    script:
      - >-
        python -m spacy train configs/highlighter.cfg --output training/custom/model
        --paths.train training/custom/train --paths.dev training/custom/dev
        --components.subsentence_highlighter.max_words ${vars.max_words}
        --training.max_steps ${vars.steps} --gpu-id ${vars.gpu_id}
    deps: ["configs/highlighter.cfg", "training/custom/train", "training/custom/dev"]
    outputs: ["training/custom/model/model-best"]

  - name: "evaluate"
    help: "ROUGE on the test split"
    script:
      - >-
        python -m spacy evaluate training/custom/model/model-best training/custom/test.spacy
        --output training/custom/metrics.json --gpu-id ${vars.gpu_id}
    deps: ["training/custom/model/model-best", "training/custom/test.spacy"]
    outputs: ["training/custom/metrics.json"]

  - name: "visualize"
    help: "Write a page with the highlights of the first test documents"
    script:
      - >-
        python -m spacy_highlight.training.visualize training/custom/model/model-best
        training/custom/test.spacy training/custom/highlights.html
    deps: ["training/custom/model/model-best", "training/custom/test.spacy"]
    outputs: ["training/custom/highlights.html"]

  - name: "convert-assets"
    help: "Put the downloaded corpora into the corpus format, unless vars.data has them"
    script:
      - "python -m spacy_highlight.training.assets assets '${vars.data}'"

  - name: "teach"
    help: "Train a boundary teacher on GUM, and label a million words with it and a parser"
    script:
      - "python -m spacy_highlight.training.teacher '${vars.data}' training/model/silver"
    deps: ["spacy_highlight/training/teacher.py"]
    outputs: ["training/model/silver"]

  - name: "label-reader"
    help: "Mark the self-contained spans, by the trees and an entailment model"
    script:
      - "python -m spacy_highlight.training.reader_corpus '${vars.data}/gum' training/model/silver training/model/passages"
    deps:
      - "training/model/silver"
      - "spacy_highlight/training/clauses.py"
      - "spacy_highlight/training/frames.py"
    outputs: ["training/model/passages"]

  - name: "train-reader"
    help: "Train the encoder, the boundaries and the self-containedness check"
    script:
      - >-
        python -m spacy train configs/reader.cfg --output training/model/reader
        --paths.train training/model/passages/train.spacy
        --paths.dev training/model/passages/dev.spacy --gpu-id ${vars.gpu_id}
    deps: ["configs/reader.cfg", "training/model/passages"]
    outputs: ["training/model/reader/model-best"]

  - name: "label-quality"
    help: "Segment the summary corpora with that reader, and mark the oracle's highlights"
    script:
      - "python -m spacy_highlight.training.label '${vars.data}/cnndm' training/model/summaries --name cnndm --dev-limit 300 --segmenter training/model/reader/model-best"
      - "python -m spacy_highlight.training.label '${vars.data}/scisumm' training/model/summaries --name scisumm --dev-limit 20 --max-words 100 --segmenter training/model/reader/model-best"
      - "python -m spacy_highlight.training.label '${vars.data}/gum' training/model/summaries --name gum --segmenter training/model/reader/model-best"
    deps: ["training/model/reader/model-best"]
    outputs: ["training/model/summaries"]

  - name: "train-quality"
    help: "Train the quality model and the DPP"
    script:
      - >-
        python -m spacy train configs/quality.cfg --output training/model/quality
        --paths.train training/model/summaries/train --paths.dev training/model/summaries/dev
        --paths.reader training/model/reader/model-best/subsentence_segmenter --gpu-id ${vars.gpu_id}
    deps: ["configs/quality.cfg", "training/model/summaries"]
    outputs: ["training/model/quality/model-best"]

  - name: "train-relevance"
    help: "Write questions with a language model, and learn to find their answers"
    script:
      - "python -m spacy_highlight.training.questions '${vars.data}' training/model/questions.jsonl"
      - "python -m spacy_highlight.training.relevance training/model/quality/model-best training/model/questions.jsonl training/model/final"
    deps: ["training/model/quality/model-best"]
    outputs: ["training/model/final"]

  - name: "bundle"
    help: "Copy the new weights into the package"
    script:
      - "python -m spacy_highlight.training.bundle training/model/final"
    deps: ["training/model/final"]

  - name: "report"
    help: "Measure the shipped model beside lead and the peers"
    script:
      - "python -m spacy_highlight.evaluation '${vars.data}'"
    no_skip: true

  - name: "benchmark"
    help: "Measure speed and memory beside the peers"
    script:
      - "python -m spacy_highlight.benchmark '${vars.data}'"
    no_skip: true
