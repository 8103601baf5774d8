"""Annotated tokens as columns, which is what both pipelines give and sentences are cut from."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Tokens:
    """One entry a token, as in `Sentence`, but `heads` index all the tokens and there are many roots.

    `spaces` says whether a space follows a token, and `opens` whether the parser began a sentence with it.
    """

    words: list[str] = field(default_factory=list)
    spaces: list[bool] = field(default_factory=list)
    opens: list[bool] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    pos: list[str] = field(default_factory=list)
    deps: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    entities: list[str] = field(default_factory=list)
    piece_ends: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.words)
