"""The check that the segmenters' settings share."""


def check_counts(segmenter: object, *names: str) -> None:
    for name in names:
        if (value := getattr(segmenter, name)) < 1:
            raise ValueError(f"{name} must be at least 1, got {value}.")
