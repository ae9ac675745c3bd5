"""The exceptions beside ValueError, for bad input, and OSError."""


class ContradictionError(ValueError):
    """Two results cannot both be true."""


class LimitError(ValueError, MemoryError):
    """The puzzle is past what the method takes, or needs more memory or disk space than it may use."""
