import numpy as np

from quizprop import Draft
from quizprop.questions.ranges import pinnable, whole

# The words are ids. The Markdown has what is printed for them.
ANALOGIES = [
    ["man", "woman", "king", "queen"],
    ["France", "Paris", "Japan", "Tokyo"],
    ["walk", "walked", "swim", "swam"],
    ["big", "bigger", "cold", "colder"],
    ["dog", "puppy", "cat", "kitten"],
]


@pinnable(table=whole(-20, 20), tokens=whole(0, 3))
def build(q: Draft) -> None:
    words = q.draw.choice(ANALOGIES)
    a, b, c = q.draw.integers(-3, 4, (3, 3), nonzero=True)
    d = b - a + c + q.draw.integers(-1, 1, 3)  # near the analogy's answer, as after training
    ids = q.draw.shuffled(range(4))
    table = q.pinned("table", np.array([a, b, c, d])[np.argsort(ids)])
    a, b, c, d = table[ids]
    q.prefer(a @ c > 0, "related words should point roughly the same way")
    q.prefer(len(set(map(tuple, table))) == 4, "two words have the same vector")
    q.require(all(vector.any() for vector in (a, c, d, b - a + c)), "a vector of zeros has no direction")
    q.given(table=table, ids=ids, words=words, tokens=q.draw.sample(range(1, 4), 2))
    q.show(rows=[[id, words[ids.index(id)], *table[id]] for id in range(4)])
    for name, id in zip("abcd", ids, strict=True):
        q.let(name, f"table[{id}]")

    q.array("looked_up", "embed(table, tokens)")
    if 0 not in q.givens["tokens"]:
        q.mistake("counted-from-one", "embed(table, [tokens[0] - 1, tokens[1] - 1])")

    q.number("similarity", "cosine_similarity(a, c)", decimals=3)
    q.mistake("dot-for-cosine", "dot(a, c)")
    q.mistake("no-root", "dot(a, c) / (dot(a, a) * dot(c, c))")

    guess = q.array("guess", "analogy(a, b, c)")
    q.mistake("subtracted-backwards", "analogy(b, a, c)")

    match = q.number("match", "cosine_similarity(guess, d)", decimals=3)
    q.mistake("dot-for-cosine", "dot(guess, d)")
    q.prefer(0.7 < match < 0.995, "the analogy should nearly hold")
    q.show(pairs={"similarity": (a, c), "match": (guess.astype(int), d)})
