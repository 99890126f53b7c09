"""The recurrent layers that questions draw from, and sizes for them."""

from quizprop.engine import GRU, LSTM, SimpleRNN
from quizprop.engine.layers.recurrent import Recurrent

CELLS: dict[str, type[Recurrent]] = {"SimpleRNN": SimpleRNN, "GRU": GRU, "LSTM": LSTM}
SIZES = [8, 10, 12, 16, 20, 24, 32, 40, 48, 50, 64]
TEXTS = ["film reviews", "news headlines", "support messages", "forum posts"]
