"""Speed and memory beside the peers: `python -m spacy_highlight.benchmark DATA`."""
