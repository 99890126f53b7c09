from quizprop import Draft

# At least five years apart, so that no doubt over a date can change the order.
YEARS = {
    "neuron": 1943,
    "imitation": 1950,
    "perceptron": 1958,
    "limits": 1969,
    "expert": 1980,
    "backprop": 1986,
    "lstm": 1997,
    "alexnet": 2012,
    "transformer": 2017,
    "chatgpt": 2022,
}
AUTHORS = {
    "neuron": "McCulloch and Pitts",
    "imitation": "Turing",
    "perceptron": "Rosenblatt",
    "limits": "Minsky and Papert",
    "backprop": "Rumelhart, Hinton and Williams",
    "lstm": "Hochreiter and Schmidhuber",
    "alexnet": "Krizhevsky, Sutskever and Hinton",
    "transformer": "Vaswani and colleagues",
}
# Whose work students take each landmark for.
MIX_UPS = {
    "neuron": {"rosenblatt": "perceptron"},
    "limits": {"rosenblatt": "perceptron"},
    "backprop": {"hinton": "alexnet"},
    "alexnet": {"hinton": "backprop"},
}


def build(q: Draft) -> None:
    # The three parts share no landmark and no name, so that none narrows another down.
    eras = {"who": list(AUTHORS)[:4], "who_else": list(AUTHORS)[4:]}
    asked = {name: q.draw.choice(ids) for name, ids in eras.items()}
    landmarks = q.draw.sample([id for id in YEARS if id not in asked.values()], 6)
    q.order("timeline", sorted(landmarks, key=YEARS.__getitem__), weight=2)
    for name, right in asked.items():
        q.choice(name, right, {id: AUTHORS[id] for id in eras[name]}, mistakes=MIX_UPS.get(right))
    q.show(years=YEARS, authors=AUTHORS)
