"""Reads the Sequential model in a script or a notebook, without running it."""

from pathlib import Path

from quizprop.answers.code import libraries_of
from quizprop.answers.keras.reader.network import OWN_FILE, NetworkBuilder
from quizprop.answers.keras.reader.sequential import SequentialInterpreter
from quizprop.engine import Network
from quizprop.errors import QuizpropError
from quizprop.source.scripts.cells import parse_file
from quizprop.source.values import Budget, OverBudget
from quizprop.tables.read import read_text

WORK_PER_FILE = 1_000_000
_SOURCE = "Give the source that builds the model, as .py or .ipynb in UTF-8."


def read_model(path: Path) -> Network:
    """Read the one model in a .py or .ipynb file. Raises QuizpropError unless its counts are certain."""
    if path.suffix.lower() in (".keras", ".h5"):
        raise QuizpropError(f"{path} is a saved model.", _SOURCE)
    return read_model_text(read_text(path, _SOURCE), str(path), notebook=path.suffix.lower() == ".ipynb")


def read_model_text(text: str, name: str = "The source", notebook: bool = False) -> Network:
    """Read the one model in a script's text or a notebook's JSON. `name` is for messages."""
    source = parse_file(text, name, notebook)
    interpreter = SequentialInterpreter(libraries_of("keras"), Budget(WORK_PER_FILE))
    try:
        interpreter.run_script(source.statements)
        if interpreter.refusal:
            raise source.error(*interpreter.refusal)
        models = interpreter.outermost_models()
        begun = [one for one in models if one.arguments["layers"] or interpreter.doubts.about(one)] or models
        builder = NetworkBuilder(source, interpreter.doubts, interpreter.budget)
        networks = [builder.build(model) for model in begun]
    except (OverBudget, RecursionError):
        raise source.error(
            interpreter.line, "the code is too long or too deeply nested to follow.", OWN_FILE
        ) from None
    if not networks:
        raise QuizpropError(
            f"{name} builds no Keras Sequential model.", "Other kinds of model cannot be read."
        )
    for model, network in zip(begun, networks, strict=True):
        if network.keras_code() != networks[0].keras_code():
            first = source.place(begun[0].line)
            again = (
                "is built again, differently"
                if model.line == begun[0].line
                else f"differs from that at {first}"
            )
            raise source.error(model.line, f"there are several models: this one {again}.", OWN_FILE)
    return networks[0]
