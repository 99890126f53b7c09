"""Reads the model in a script or a notebook, in either framework, without running it."""

import ast
import re
from collections.abc import Sequence
from pathlib import Path

from quizprop.engine import Network
from quizprop.errors import QuizpropError
from quizprop.source.scripts.cells import SourceFile, parse_file
from quizprop.source.scripts.refusals import MAX_SIZE, OWN_FILE
from quizprop.source.trees import nodes_in
from quizprop.tables.read import read_text

InputShape = str | int | Sequence[int] | None

_SOURCE = "Give the source that builds the model, as .py or .ipynb in UTF-8."
_SAVED = (".keras", ".h5", ".pt", ".pth", ".ckpt", ".safetensors", ".onnx")
_INPUT_COMMENT = re.compile(r"# input: \(N, ([\d, ]+)\)\s*\n")  # as `Network.code()` begins


def read_model(path: Path, input: InputShape = None, as_written: bool = False) -> Network:
    """Read the one model in a .py or .ipynb file. Raises QuizpropError unless its counts are certain.

    `input` is the shape of one example. `as_written` asks for a PyTorch model's own modules and names, for a
    summary, and not for the network that a question prints.
    """
    if path.suffix.lower() in _SAVED:
        raise QuizpropError(f"{path} is a saved model.", _SOURCE)
    is_notebook = path.suffix.lower() == ".ipynb"
    return read_model_text(read_text(path, _SOURCE), str(path), is_notebook, input, as_written)


def read_model_text(
    text: str,
    name: str = "The source",
    notebook: bool = False,
    input: InputShape = None,
    as_written: bool = False,
) -> Network:
    """Read the one model in a script's text or a notebook's JSON. `name` is for messages."""
    source, shape, found = parse_file(text, name, notebook), read_shape(input), []
    words = _names_and_packages(source)
    has_torch = bool(words & {"torch", "nn"})
    if not has_torch or words & {"keras", "tensorflow", "tf_keras"}:
        from quizprop.answers.keras.reader.reading import keras_model

        found.append(keras_model(source, shape))
    if has_torch:
        from quizprop.answers.pytorch.reader.reading import pytorch_model

        comment = _INPUT_COMMENT.match(text)
        found.append(pytorch_model(source, shape or read_shape(comment and comment[1]), as_written))
    networks = [one for one in found if one]
    if not networks:
        raise QuizpropError(f"{name} builds no Keras or PyTorch model that can be read.", _SOURCE)
    if len(networks) > 1:
        raise QuizpropError(f"{name} builds both a Keras model and a PyTorch model.", OWN_FILE)
    return networks[0]


def read_shape(given: InputShape) -> tuple[int, ...]:
    """Read the shape of one example, written as 3x32x32, (3, 32, 32) or 784. Nothing gives an empty shape."""
    if given is None or given == "":
        return ()
    text = str(given).strip().strip("()[],")
    sizes = re.split(r"\s*[x×*,]\s*|\s+", text.strip(), flags=re.I)
    if len(sizes) > 8 or not all(re.fullmatch(r"[0-9]{1,10}", n) and 0 < int(n) <= MAX_SIZE for n in sizes):
        raise QuizpropError(
            f"{given!r} is not an input shape.",
            "Give one example's sizes without the batch axis, as in 3x32x32 or 784.",
        )
    return tuple(map(int, sizes))


def _names_and_packages(source: SourceFile) -> set[str]:
    """Collect the packages that a file imports, and the names whose attributes it uses."""
    found = set()
    for node in nodes_in(ast.Module(source.statements, [])):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            found.add(node.value.id)
        elif isinstance(node, ast.Import):
            found |= {one.name.partition(".")[0] for one in node.names}
        elif isinstance(node, ast.ImportFrom):
            found.add((node.module or "").partition(".")[0])
    return found
