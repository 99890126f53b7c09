"""Scaled dot-product attention, positions and decoding. Rows are tokens."""

import numpy as np

from quizprop.engine.activations import softmax
from quizprop.engine.neurons import dense_params
from quizprop.engine.normalization import layer_norm_params
from quizprop.engine.values import Values, floats, whole

__all__ = [
    "attend",
    "attention_output",
    "attention_params",
    "attention_scores",
    "causal_mask",
    "causal_softmax",
    "feed_forward_params",
    "head_size",
    "perplexity",
    "perplexity_from_loss",
    "position_angle",
    "positional_encoding",
    "scale_scores",
    "score_count",
    "temperature_softmax",
    "top_k",
    "top_p",
    "transformer_block_params",
]


def attention_scores(queries: Values, keys: Values) -> Values:
    """Return QKᵀ, not yet scaled. The query may be a single vector."""
    return floats(queries) @ np.swapaxes(floats(keys), -1, -2)


def scale_scores(scores: Values, key_dim: Values) -> Values:
    """Return scores / √d."""
    return floats(scores) / np.sqrt(key_dim)


def causal_mask(scores: Values, position: Values = None) -> Values:
    """Return scores with -∞ for later tokens. For one row of scores, give its query's position, from 0."""
    positions = np.arange(np.shape(scores)[-2])[:, None] if position is None else position
    return np.where(np.arange(np.shape(scores)[-1]) <= positions, floats(scores), -np.inf)


def causal_softmax(scores: Values, position: Values = None) -> Values:
    """Return attention weights in which later tokens get 0."""
    return softmax(causal_mask(scores, position))


def attention_output(weights: Values, values: Values) -> Values:
    """Return the weighted sum of the value rows."""
    return floats(weights) @ floats(values)


def attend(queries: Values, keys: Values, values: Values, causal: bool = False) -> Values:
    """Return softmax(QKᵀ / √d)V."""
    scores = scale_scores(attention_scores(queries, keys), np.shape(keys)[-1])
    return attention_output(causal_softmax(scores) if causal else softmax(scores), values)


def head_size(width: Values, heads: Values) -> Values:
    """Return width / heads."""
    return width / heads


def score_count(length: Values, heads: Values = 1) -> Values:
    """Return heads·length²: the scores in one self-attention layer."""
    return heads * length**2


def attention_params(width: Values, heads: Values, key_dim: Values, use_bias: bool = True) -> Values:
    """Count three projections into the heads and one back; `key_dim` is per head."""
    return 3 * dense_params(width, heads * key_dim, use_bias) + dense_params(heads * key_dim, width, use_bias)


def feed_forward_params(width: Values, hidden: Values) -> Values:
    """Count the parameters of two dense layers, out to `hidden` and back."""
    return dense_params(width, hidden) + dense_params(hidden, width)


def transformer_block_params(width: Values, heads: Values, key_dim: Values, hidden: Values) -> Values:
    """Count the parameters of attention, the feed-forward pair and two layer normalizations."""
    sublayers = attention_params(width, heads, key_dim) + feed_forward_params(width, hidden)
    return sublayers + 2 * layer_norm_params(width)


def position_angle(position: Values, pair: Values, width: Values, base: float = 10_000) -> Values:
    """Return position / base^(2i / d), for the sine and cosine pair i."""
    return floats(position) / base ** (2 * floats(pair) / width)


def positional_encoding(position: Values, width: Values, base: float = 10_000) -> Values:
    """Return a position's vector: sines at even indices and cosines at odd ones."""
    index = np.arange(whole(width, least=1))
    angles = position_angle(floats(position)[..., None], index // 2, width, base)
    return np.where(index % 2 == 0, np.sin(angles), np.cos(angles))


def temperature_softmax(logits: Values, temperature: float) -> Values:
    """Return softmax(z / T)."""
    return softmax(floats(logits) / temperature)


def top_k(p: Values, k: Values) -> Values:
    """Return the k largest probabilities rescaled to sum to 1, and 0 for the rest. A tie goes to the earlier."""
    ranks = np.argsort(np.argsort(-floats(p), kind="stable"))
    kept = np.where(ranks < k, floats(p), 0)
    return kept / kept.sum(axis=-1, keepdims=True)


def top_p(p: Values, mass: float) -> Values:
    """Keep the fewest largest probabilities that add up to at least `mass`, and rescale them to sum to 1."""
    running = np.cumsum(-np.sort(-floats(p)), axis=-1).round(12)
    return top_k(p, np.sum(running < mass, axis=-1, keepdims=True) + 1)


def perplexity_from_loss(loss: Values) -> Values:
    """Return e^loss, for a mean cross-entropy in nats."""
    return np.exp(floats(loss))


def perplexity(p: Values) -> Values:
    """Return the perplexity, from the probability given to each true token."""
    return perplexity_from_loss(-np.mean(np.log(floats(p))))
