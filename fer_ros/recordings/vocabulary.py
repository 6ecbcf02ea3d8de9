"""The many words for each expression."""

_SYNONYMS = {
    "neutral": "neutrality neu",
    "happy": "happiness joy joyful smile smiling hap",
    "sad": "sadness",
    "angry": "anger ang",
    "scared": "fear fearful afraid frightened fea",
    "disgusted": "disgust dis",
    "surprised": "surprise sur",
    "calm": "",
    "contempt": "contemptuous",
    "unknown": "",
}
_CANONICAL = {word: name for name, words in _SYNONYMS.items() for word in (name, *words.split())}


def canonical(word: str) -> str:
    """Our name for an expression (`Joy` is `happy`); any other word in lower case."""
    word = " ".join(word.split()).casefold()
    return _CANONICAL.get(word, word)


def is_expression(word: str) -> bool:
    """Whether the public data sets use this word, be it one of a model's classes or not."""
    return canonical(word) in _CANONICAL
