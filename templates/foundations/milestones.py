from quizprop import Draft
from quizprop.locale import gettext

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
EARLY = ["neuron", "imitation", "perceptron", "limits"]
LATE = ["backprop", "lstm", "alexnet", "transformer"]


def build(q: Draft) -> None:
    # The three parts share no landmark and no name, so that none narrows another down.
    early = q.draw.choice(EARLY)
    late = q.draw.choice(LATE)
    landmarks = q.draw.sample([id for id in YEARS if id not in (early, late)], 6)
    authors = {
        "neuron": gettext("McCulloch and Pitts"),
        "imitation": gettext("Turing"),
        "perceptron": gettext("Rosenblatt"),
        "limits": gettext("Minsky and Papert"),
        "backprop": gettext("Rumelhart, Hinton and Williams"),
        "lstm": gettext("Hochreiter and Schmidhuber"),
        "alexnet": gettext("Krizhevsky, Sutskever and Hinton"),
        "transformer": gettext("Vaswani and colleagues"),
    }
    q.show(years=YEARS, authors=authors)

    q.order("timeline", sorted(landmarks, key=lambda id: YEARS[id]), weight=2)

    q.choice("who", early, {id: authors[id] for id in EARLY})
    if early in ("neuron", "limits"):
        q.mistake("credited-to-rosenblatt", "perceptron")

    q.choice("who_else", late, {id: authors[id] for id in LATE})
    if late == "backprop":
        q.mistake("hinton-teams-swapped", "alexnet")
    if late == "alexnet":
        q.mistake("hinton-teams-swapped", "backprop")
