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
  # The papers' systems: a single-document and a multi-document corpus, and the overrides that make
  # them fit a CPU. An empty override keeps the paper's setting; see docs/papers.md.
  news: "assets/data/cnndm"
  clusters: "assets/data/multinews"
  small_news: "--corpora.train.limit 600 --corpora.dev.limit 40 --training.max_steps 300 --training.eval_frequency 100"
  small_bert: >-
    --components.subsentence_highlighter.model.name sentence-transformers/all-MiniLM-L6-v2
    --components.subsentence_highlighter.model.n_layers 2
    --training.optimizer.learn_rate.initial_rate 0.0002 --training.optimizer.learn_rate.warmup_steps 30
  small_pyramid: "--name sentence-transformers/all-MiniLM-L6-v2 --n-layers 2 --n-epochs 1 --learn-rate 0.0002 --limit 400 --test-limit 100"
  small_clusters: "--corpora.train.limit 40 --corpora.dev.limit 5"
  small_lm_clusters: "--corpora.train.limit 15 --corpora.dev.limit 3"
  small_results: "--n-news 200 --n-clusters 100 --n-lm-clusters 20"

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
  papers:
    - bilstm-sentence
    - bilstm-discourse
    - transformer-sentence
    - transformer-discourse
    - bert-sentence
    - bert-discourse
    - pyramid
    - dpp-sentence
    - dpp-tree
    - dpp-masked-lm
    - results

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

  - name: "bilstm-sentence"
    help: "Liu and Chen: train the Bi-LSTM selector at sentence level"
    script:
      - >-
        python -m spacy train configs/papers/bilstm-sentence.cfg --output training/papers/bilstm-sentence
        --paths.corpus '${vars.news}' --paths.cache training/papers/labelled --gpu-id ${vars.gpu_id}
        ${vars.small_news}
    deps: ["configs/papers/bilstm-sentence.cfg", "${vars.news}"]
    outputs: ["training/papers/bilstm-sentence/model-best"]

  - name: "bilstm-discourse"
    help: "Liu and Chen: train the Bi-LSTM selector at discourse level"
    script:
      - >-
        python -m spacy train configs/papers/bilstm-discourse.cfg --output training/papers/bilstm-discourse
        --paths.corpus '${vars.news}' --paths.cache training/papers/labelled --gpu-id ${vars.gpu_id}
        ${vars.small_news}
    deps: ["configs/papers/bilstm-discourse.cfg", "${vars.news}"]
    outputs: ["training/papers/bilstm-discourse/model-best"]

  - name: "transformer-sentence"
    help: "Liu and Chen: train the Transformer selector at sentence level"
    script:
      - >-
        python -m spacy train configs/papers/transformer-sentence.cfg --output training/papers/transformer-sentence
        --paths.corpus '${vars.news}' --paths.cache training/papers/labelled --gpu-id ${vars.gpu_id}
        ${vars.small_news}
    deps: ["configs/papers/transformer-sentence.cfg", "${vars.news}"]
    outputs: ["training/papers/transformer-sentence/model-best"]

  - name: "transformer-discourse"
    help: "Liu and Chen: train the Transformer selector at discourse level"
    script:
      - >-
        python -m spacy train configs/papers/transformer-discourse.cfg --output training/papers/transformer-discourse
        --paths.corpus '${vars.news}' --paths.cache training/papers/labelled --gpu-id ${vars.gpu_id}
        ${vars.small_news}
    deps: ["configs/papers/transformer-discourse.cfg", "${vars.news}"]
    outputs: ["training/papers/transformer-discourse/model-best"]

  - name: "bert-sentence"
    help: "Liu and Chen: train the BERT selector at sentence level"
    script:
      - >-
        python -m spacy train configs/papers/bert-sentence.cfg --output training/papers/bert-sentence
        --paths.corpus '${vars.news}' --paths.cache training/papers/labelled --gpu-id ${vars.gpu_id}
        ${vars.small_news} ${vars.small_bert}
    deps: ["configs/papers/bert-sentence.cfg", "${vars.news}"]
    outputs: ["training/papers/bert-sentence/model-best"]

  - name: "bert-discourse"
    help: "Liu and Chen: train the BERT selector at discourse level"
    script:
      - >-
        python -m spacy train configs/papers/bert-discourse.cfg --output training/papers/bert-discourse
        --paths.corpus '${vars.news}' --paths.cache training/papers/labelled --gpu-id ${vars.gpu_id}
        ${vars.small_news} ${vars.small_bert}
    deps: ["configs/papers/bert-discourse.cfg", "${vars.news}"]
    outputs: ["training/papers/bert-discourse/model-best"]

  - name: "pyramid"
    help: "Cho et al.: train the inverted-pyramid classifier, which the dpp-* systems need"
    script:
      - >-
        python -m spacy_highlight.papers.train_pyramid '${vars.news}' training/papers/pyramid
        --gpu-id ${vars.gpu_id} ${vars.small_pyramid}
    deps: ["${vars.news}"]
    outputs: ["training/papers/pyramid"]

  - name: "dpp-sentence"
    help: "Cho et al.: train the DPP on whole sentences"
    script:
      - >-
        python -m spacy train configs/papers/dpp-sentence.cfg --output training/papers/dpp-sentence
        --paths.corpus '${vars.clusters}' --paths.cache training/papers/labelled --gpu-id ${vars.gpu_id}
        --paths.pyramid training/papers/pyramid ${vars.small_clusters}
    deps: ["configs/papers/dpp-sentence.cfg", "${vars.clusters}", "training/papers/pyramid"]
    outputs: ["training/papers/dpp-sentence/model-best"]

  - name: "dpp-tree"
    help: "Cho et al.: train the DPP on tree segments"
    script:
      - >-
        python -m spacy train configs/papers/dpp-tree.cfg --output training/papers/dpp-tree
        --paths.corpus '${vars.clusters}' --paths.cache training/papers/labelled --gpu-id ${vars.gpu_id}
        --paths.pyramid training/papers/pyramid ${vars.small_clusters}
    deps: ["configs/papers/dpp-tree.cfg", "${vars.clusters}", "training/papers/pyramid"]
    outputs: ["training/papers/dpp-tree/model-best"]

  - name: "dpp-masked-lm"
    help: "Cho et al.: train the DPP on segments from a masked language model"
    script:
      - >-
        python -m spacy train configs/papers/dpp-masked-lm.cfg --output training/papers/dpp-masked-lm
        --paths.corpus '${vars.clusters}' --paths.cache training/papers/labelled --gpu-id ${vars.gpu_id}
        --paths.pyramid training/papers/pyramid ${vars.small_lm_clusters}
    deps: ["configs/papers/dpp-masked-lm.cfg", "${vars.clusters}", "training/papers/pyramid"]
    outputs: ["training/papers/dpp-masked-lm/model-best"]

  - name: "dpp-xlnet"
    help: "Cho et al.: train the DPP on XLNet segments"
    script:
      - >-
        python -m spacy train configs/papers/dpp-xlnet.cfg --output training/papers/dpp-xlnet
        --paths.corpus '${vars.clusters}' --paths.cache training/papers/labelled --gpu-id ${vars.gpu_id}
        --paths.pyramid training/papers/pyramid ${vars.small_lm_clusters}
    deps: ["configs/papers/dpp-xlnet.cfg", "${vars.clusters}", "training/papers/pyramid"]
    outputs: ["training/papers/dpp-xlnet/model-best"]

  - name: "results"
    help: "Compare the trained systems, the baselines and the oracles in docs/results.md"
    script:
      - "python -m spacy_highlight.papers.results '${vars.news}' '${vars.clusters}' ${vars.small_results}"
    no_skip: true
