"""What a library tells the interpreter about itself. docs/marking-code.md shows how to add one."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from quizprop.source.signatures import Signatures
from quizprop.source.values import DIFFERENT, SAME, Call, Likeness

if TYPE_CHECKING:
    from quizprop.source.blanks.comparison import ValueComparer
    from quizprop.source.blanks.interpreter import ListingInterpreter
    from quizprop.source.blanks.listing import Listing
    from quizprop.source.evaluator import Evaluator


class Trait(Enum):
    """Something that is true of a few of a library's names."""

    # Of words:
    ALWAYS_IMPORTED = auto()  # a usual import that even a listing with imports need not show
    NEVER_A_VARIABLE = auto()  # a string, in lower case: without its quotes it is wrong, not unknown
    PLAIN_RESULT = auto()  # a member that gives ordinary data, even on an object of an unknown library
    # Of paths:
    OPEN_ENDED = auto()  # can compute anything, so it is never wrong by name alone: a module, or `.name`
    RANDOM = auto()  # the function is first given `draw(shape, spread)`, as in `Samples.drawing`
    THRESHOLD = auto()  # compares entries with a number, which the samples must then cross
    EQUALITY = auto()  # tests entries for equality, which some samples must then meet
    MATRIX_PRODUCT = auto()  # is costly, so that long sample axes are shortened
    RESHAPE = auto()  # depends on real sizes, so that no axis is shortened
    ZEROS = auto()  # makes zeros, which samples replace so that leaving them out shows
    SIZE = auto()  # gives an array's size, which a draw may make equal to a number
    # Of parameters, in whichever call:
    HARMLESS = auto()  # adding it changes nothing; changing the key's value goes to review
    DEBATABLE = auto()  # adding it goes to review
    RARE = auto()  # accepted although the signature lacks it; a difference goes to review
    FREE_TEXT = auto()  # another string goes to review
    FILE_PATH = auto()  # compared as a path
    AXIS = auto()  # -1 against a small positive number goes to review, unless samples decide


@dataclass(frozen=True, eq=False)
class Library:
    """A library as tables, all of them optional. Where no table can say something, override a method.

    A path is a dotted name in full, such as `toy.layers.Scale`. The path of a method is `.name`.
    """

    # Calls into these are compared by name and arguments even without a signature. Other unknown calls get review.
    packages: tuple[str, ...] = ()
    # What a listing without imports is taken to have imported: name → path.
    usual_imports: Mapping[str, str] = field(default_factory=dict)
    # Another path, or another word, for the same thing → the canonical one.
    aliases: Mapping[str, str] = field(default_factory=dict)
    # Strings that may be passed in place of a module's members: module → string → member.
    strings: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # Methods of its objects that have no signature here. An object with any other is an unknown library's.
    other_methods: Collection[str] = ()
    # Path → plain value.
    constants: Mapping[str, Any] = field(default_factory=dict)

    # The calls that are compared by their arguments, such as layers and optimizers.
    signatures: Signatures = field(default_factory=lambda: Signatures({}))
    # What a default of None stands for: parameter → value.
    implied_defaults: Mapping[str, float | str] = field(default_factory=dict)

    # The calls that are compared by their results on samples: path → a function with the same parameters.
    # It raises CannotFollow for a form that it does not work out, and ValueError where the real one would fail.
    # `path.__call__` applies an object that `path` made, and is first given that object's arguments as a dict.
    functions: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    # Every method of an array → the path of its function form, or None if it is not followed.
    # A method whose parameters differ from its function's also has an entry `.name` in `functions`.
    array_methods: Mapping[str, str | None] = field(default_factory=dict)
    # Every other attribute of an array → a function of the array, or None if it is not followed.
    array_attributes: Mapping[str, Callable[[Any], Any] | None] = field(default_factory=dict)

    traits: Mapping[Trait, Collection[str]] = field(default_factory=dict)
    # Patterns and replacements that propose other spellings of an answer, for platforms that compare strings.
    rewrites: Sequence[tuple[str, str]] = ()

    def listing_type(self) -> "type[Listing] | None":
        """Return the class that follows listings when this library comes first, if the plain one will not do."""
        return None

    def result(self, call: Call, evaluator: "Evaluator") -> Any:
        """Return what one of this library's calls gives, if more can be said than that it is this call."""
        return call

    def count_results(self, call: Call, interpreter: "ListingInterpreter") -> int | None:
        """Count the values of a call that gives a list of them: 0 if the number is unknown, None for other calls."""
        return None

    def sample_array(self, call: Call, part: int | None, interpreter: "ListingInterpreter") -> Any:
        """Return an array that stands for a call's result, or for that part of it, in arithmetic; or None."""
        return None

    def canonical(self, call: Call, interpreter: "ListingInterpreter") -> Call:
        """Rewrite a call in the one form that all its equivalents share."""
        return call

    def compare_argument(self, name: str, wanted: Any, typed: Any, comparer: "ValueComparer") -> Likeness:
        """Compare the values that the key and an answer give to one parameter of the same call."""
        return comparer.compare(wanted, typed)

    def compare_unlike_calls(self, key: Call, typed: Call, interpreter: "ListingInterpreter") -> Likeness:
        """Compare canonical calls with different paths, of which the key's is this library's."""
        return DIFFERENT

    def compare_wording(self, before: list[str], key: str, typed: str) -> Likeness:
        """Compare texts that agreed on the samples, for what values cannot show. `before` leads up to the blank."""
        return SAME
