"""PyTorch's tables."""

from quizprop.answers.pytorch.names import ALIASES, USUAL_IMPORTS
from quizprop.answers.pytorch.signatures import SIGNATURES
from quizprop.source.library import Library
from quizprop.source.signatures import Signatures

LIBRARY = Library(
    packages=("torch",), usual_imports=USUAL_IMPORTS, aliases=ALIASES, signatures=Signatures(SIGNATURES)
)
