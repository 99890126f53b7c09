"""English words, sorted by what they do to a value that they stand beside. The lists are model-made."""

import re

_WORD = re.compile(r"f1|[^\W\d_]+")
_JOINED = re.compile(r"\b(non|mini|pre)[- ]|'(?:s|d|ll|re|ve)\b")
_PLURAL = re.compile(r"(?<=ch|sh|ss|as)es$|(?<=x)es$|(?<=amma|beta)s$|(?<=\w[^sau])s$")
_SIGMA_SQUARED = re.compile(r"\b(?:sigma|s) ?\^ ?[({]?2[)}]?|\bsigma squared")
_ENDING = re.compile(r"(?<=\w{3})(?:(?<=([dgnpt]))\1)?(?:ing|ed|e)$")
_IRREGULAR = {"held": "hold", "kept": "keep", "written": "writ", "made": "mak", "ran": "run", "fell": "fall"}


def words_of(text: str) -> list[str]:
    """List the words in lower case and in the singular, with `non-trainable` as one and σ² as `variance`."""
    text = _SIGMA_SQUARED.sub(" variance ", text.lower().replace("n't", " not"))
    words = _WORD.findall(_JOINED.sub(r"\1", text))
    return [f"{word[:-3]}y" if word.endswith("ies") else _PLURAL.sub("", word) for word in words]


def word_set(text: str) -> frozenset[str]:
    return frozenset(words_of(text))


def stem(word: str) -> str:
    """Reduce `keep`, `keeping` and `kept` to one form."""
    return _IRREGULAR.get(word) or _ENDING.sub("", re.sub("i[sz](?:ation|e|ed|ing)$", "iz", word))


def _groups(text: str) -> list[frozenset[str]]:
    return list(map(word_set, re.split(r"\|", text)))


ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth",
    "seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth",
)  # fmt: skip
NOUNS = word_set(
    "answer ans result solution total number num count value item size shape length width height depth dimension "
    "dim rank parameter param weight bias trainable non-trainable learnable layer unit neuron node hidden "
    "network model epoch step iteration update batch mini-batch line row column index entry position token word "
    "class label digit example sample image pixel px head channel filter kernel stride padding pad pool window "
    "receptive field factor scale rate ratio threshold loss error accuracy acc precision recall score "
    "probability prob entropy perplexity mean average variance var standard deviation std stdev gradient grad "
    "derivative slope norm input output activation prediction logit angle period wavelength patience learning "
    "training train validation val test memory vector matrix array tensor graph state gate patch cross "
    "bug correct new final paramètre parámetro parametern параметров data dataset set element feature map "
    "connection function formula equation calculation amount figure grand net pass round run dense conv "
    "convolution convolutional pooling embedding attention encoder decoder generator discriminator similarity "
    "cosine divergence compression denominator intercept exactness sequence keras summary avg "
    "pred sim baseline dev lr space sd remainder frozen population fake cycle"
)
LINKS = word_set("the in of for at on approx approximately about altogether overall exactly")
VERBS = word_set(
    "is are was were be been will would should must can do does did equal has have had give gave get got need "
    "take make become come contain hold use produce yield return require occupy stay keep"
)
# These leave a value as it is, on either side of it.
NEUTRAL = (
    LINKS
    | VERBS
    | word_set(
        "i we you my our it its they their this that these there here now still again think believe say find "
        "found calculate calculated compute computed obtain obtained work needed required used expected "
        "resulting roughly precisely simply finally respectively unchanged whole entire full complete "
        "completed finished combined together please thanks thank sir teacher professor"
    )
)
LEADS = NEUTRAL | word_set(
    "updated remain stop stopped end grow so thus hence therefore by around ca then well ok okay yes"
)
# These are no nouns, though a question may hold them.
QUALIFIERS = word_set(
    "a an and or nor not no non none never neither either both but except excluding including ignoring without "
    "with within per each every any all some other another only alone just also too if unless until when while "
    "before after since from to into than then between above below over under up down off out beyond past near "
    "nearly almost least most more less fewer many much few extra further again apart apiece instead plus minus "
    "negative positive opposite inverse reciprocal reverse reversed transpose transposed complement half halved "
    "twice double doubled triple times multiplied divided divide added add subtract subtracted increased "
    "decreased square squared cube cubed power exponent root log logarithm factorial absolute percent percentage "
    "minimum maximum bound limit larger smaller bigger greater higher lower largest smallest one two three four "
    "five six seven eight nine ten dozen hundred thousand myriad lakh million billion tenth hundredth "
    "thousandth quarter pair pi sigma inf infinity might may could cannot wrong false"
)
# A remark with one of these may say that the value is of something else, or is yet to be changed.
NARROWING = word_set(
    "only alone without except excluding excluded exclude ignoring ignored ignore omitted omitting missing forgot "
    "counted counting included include before until negative positive opposite inverse reciprocal reverse "
    "reversed swapped flipped backwards transpose transposed complement half halved double doubled twice "
    "squared cubed percent percentage least most bound more less fewer than base apiece sign thousand million"
)
# With one of these or of the VERBS, a remark is a sentence of its own.
DOINGS = word_set(
    "change shift add cancel affect matter learn share broadcast fire pass sum reshape flatten apply copy lie "
    "fall rise grow shrink drop vanish explode saturate converge diverge improve overfit underfit block scale "
    "see cover move point go start begin reach exceed fit match differ zero clip multiply divide stop happen"
)
# What an explanation is made of, besides the words of the question and of its solution.
EVERYDAY = word_set(
    "a an and as to with from into by no not none nothing all both each every per one two three four same "
    "plus minus times add added adding sum product multiply multiplied divide divided subtract split left rest "
    "remaining remainder leftover partial last first second third next previous when where which what how "
    "change changed shift shifted invariant constant cancel affect matter depend learn learned fixed frozen "
    "shared share broadcast broadcasting rounded rounding up down off out ceil ceiling floor mod modulo zero "
    "incoming outgoing gamma beta softmax sigmoid relu tanh dropout flatten normalization moving running "
    "uniform random equally likely already classified correctly just also other them definition rule chain "
    "using natural log ln et al best improve improved improvement saved dead active above working "
    "any some many much very too always never yet again unlike like during through across along between below "
    "inside within over under after while once than only more less fewer half twice negative positive before "
    "high low large small big long short wide deep fast slow higher lower larger smaller largest smallest highest "
    "lowest longer bigger close near far flat smooth noisy stable unstable similar different independent linear "
    "nonlinear symmetric symmetry identical exact simple usual default normal actual true real possible enough "
    "way case part thing point side top bottom middle corner edge axis direction sign curve gap term order "
    "backprop backpropagation descent momentum adam sgd optimizer overfitting underfitting regularization "
    "inference time timestep spatial recurrent lstm gru rnn cnn mlp query key hot binary categorical max min "
    "survive survivor statistic regardless whatever unfinished incomplete inverted weighted baseline majority "
    "difference distance range limit budget capacity information lecture note slide course book question table "
    "show shown given print printed write written read look seem mean call called know known put run try check"
)
# An answer may not name one of these where the part asks for another. Those within a set mean the same.
RIVALS = [
    _groups(group)
    for group in (
        "precision exactness | recall | accuracy acc exactness | f1 | loss error entropy | perplexity",
        "mean average mu avg | variance var | deviation sd std stdev sigma",
        "trainable learnable | non-trainable frozen",
        "mse | mae",
        "stride | padding pad",
        "parameter param weight | bias",
        "input | output",
        "first | second | third | fourth | last output | whole entire",
        "whole entire | layer hidden",
        "train training | validation val | test",
        "encoder | decoder",
        "real | generated fake",
        "generator | discriminator",
        "kept keep remain left | dropped drop zeroed lost lose",
        "dense | conv convolution convolutional | embedding | pooling",
    )
]
# The same, but one may be named along with the other, as in `the gradient of the loss`.
MEASURES = _groups(
    "loss error entropy divergence | probability prob | logit | gradient grad derivative slope | similarity "
    "| accuracy acc | angle | wavelength period | variance var | norm length | weight parameter param bias"
)
SCOPES = _groups("whole entire network model | layer encoder decoder")
# What "How many …?" can count. A number of one is no number of another.
COUNTED = _groups(
    "epoch | step update iteration batch mini-batch | example sample image row | parameter param weight "
    "| layer | unit neuron node | class | word token | channel filter | head | pixel px | run | line row"
)
COUNTED_WORDS = frozenset().union(*COUNTED)
