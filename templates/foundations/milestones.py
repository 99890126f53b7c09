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


def build(q: Draft) -> None:
    landmarks = sorted(q.draw.sample(YEARS, 5), key=YEARS.__getitem__)
    q.order("timeline", landmarks, weight=2)
    # The two questions share no names, so that neither narrows the other down.
    shuffled = q.draw.shuffled(AUTHORS)
    for name, ids in (("who", shuffled[:4]), ("who_else", shuffled[4:])):
        q.choice(name, ids[0], {id: AUTHORS[id] for id in ids})
    q.show(years=YEARS, authors=AUTHORS)
