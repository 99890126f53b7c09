"""A Canvas QTI 1.2 package: one quiz, with a question group for each pool."""

import hashlib
from collections.abc import Iterator
from html import escape

from quizprop.errors import QuizpropError
from quizprop.locale import gettext
from quizprop.papers.key import Key, encode_key
from quizprop.platforms import qti
from quizprop.platforms.archive import Member, zipped
from quizprop.platforms.canvas_forms import adapt, fit_pool, lone_field
from quizprop.platforms.fields import NumberBox
from quizprop.platforms.page import Page, TextField, fill, front_page, typing_rules
from quizprop.platforms.pools import Change, Pool, Share, Variant, pools_of, variants_by_question
from quizprop.platforms.xml_text import DECLARATION, legal
from quizprop.render.pictures import ImageFile, as_pixels

MAX_TEXT = 16_384  # Canvas's cap on a text field


def canvas_zip(key: Key, share: Share = map) -> tuple[bytes, list[Change]]:
    """Make the package for a key, and list the parts that it asks otherwise than the paper."""
    package = _Package(key)
    return zipped(_members(package, share)), list(dict.fromkeys(package.changes))


def _members(package: "_Package", share: Share) -> Iterator[Member]:
    yield package.quiz_file, map(legal, package.quiz())
    yield package.settings_file, [legal(package.settings())]
    yield "imsmanifest.xml", [legal(package.manifest())]
    images = list(package.images.values())
    for image, pixels in zip(images, share(as_pixels, images), strict=True):
        yield _path(image), [pixels.data]


def _path(image: ImageFile) -> str:
    """Where an image is in the package. Canvas takes no SVG, so those become PNGs."""
    return f"images/{image.name.replace('.svg', '.png')}"


def _link(image: ImageFile) -> str:
    return f"%24IMS-CC-FILEBASE%24/{_path(image)}"


class _Package:
    """The XML files of a package. Call `quiz`, `settings` and `manifest` in turn: each collects for the next."""

    def __init__(self, key: Key) -> None:
        # Canvas overwrites a quiz that it imported under the same id, even one that has been taken.
        self._id = f"quizprop_{hashlib.sha256(encode_key(key)).hexdigest()[:16]}"
        self._key, self._points = key, 0.0
        self.quiz_file, self.settings_file = f"{self._id}/{self._id}.xml", f"{self._id}/assessment_meta.xml"
        self.images: dict[str, ImageFile] = {}
        self.changes: list[Change] = []

    def quiz(self) -> Iterator[str]:
        yield (
            f'{DECLARATION}<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">'
            f'<assessment ident="{self._id}" title="{escape(self._key.settings.title)}">'
            '<section ident="root_section">\n'
        )
        pools = (pool for variants in variants_by_question(self._key) for pool in pools_of(variants, adapt))
        for pool, scale in map(fit_pool, pools):
            self.changes += pool.changes()
            self._points += pool.points
            yield (
                f'<section ident="{self._id}_{pool.label}" title="{pool.title}"><selection_ordering><selection>'
                "<selection_number>1</selection_number><selection_extension>"
                f"<points_per_item>{pool.points}</points_per_item>"
                "</selection_extension></selection></selection_ordering>\n"
            )
            yield from (self._item(pool, variant, scale) for variant in pool.variants)
            yield "</section>\n"
        yield "</section></assessment></questestinterop>\n"

    def settings(self) -> str:
        """The quiz's settings. They hide results, or Canvas would show the solutions to whoever submits first."""
        settings = self._key.settings
        field = TextField(settings.figures, _link)
        description = front_page(settings, field)
        self.images |= field.files
        time_limit = f"<time_limit>{settings.duration}</time_limit>" if settings.duration else ""
        return (
            f'{DECLARATION}<quiz identifier="{self._id}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">'
            f"<title>{escape(settings.title)}</title>"
            f"<description>{escape(description)}</description>"
            "<shuffle_answers>false</shuffle_answers><hide_results>always</hide_results>"
            f"<quiz_type>assignment</quiz_type><points_possible>{round(self._points, 6)}</points_possible>"
            f"<show_correct_answers>false</show_correct_answers>{time_limit}"
            "<allowed_attempts>1</allowed_attempts></quiz>\n"
        )

    def manifest(self) -> str:
        images = "".join(
            f'<resource identifier="image_{name.partition(".")[0]}" type="webcontent" href="{_path(image)}">'
            f'<file href="{_path(image)}"/></resource>\n'
            for name, image in self.images.items()
        )
        return (
            f'{DECLARATION}<manifest identifier="{self._id}_manifest" '
            'xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">\n'
            "<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>"
            f'<organizations/><resources>\n<resource identifier="{self._id}" type="imsqti_xmlv1p2">'
            f'<file href="{self.quiz_file}"/><dependency identifierref="{self._id}_meta"/></resource>\n'
            f'<resource identifier="{self._id}_meta" href="{self.settings_file}" '
            'type="associatedcontent/imscc_xmlv1p1/learning-application-resource">'
            f'<file href="{self.settings_file}"/></resource>\n{images}</resources></manifest>\n'
        )

    def _item(self, pool: Pool, variant: Variant, scale: int) -> str:
        question, notes = variant.question, typing_rules(variant)
        page = Page(question, _link)
        if not variant.is_essay and lone_field(variant) is None:
            if any(isinstance(field, NumberBox) and field.place is not None for field in variant.fields):
                notes.append(gettext("Numbers are compared as text, so round each exactly as its part asks."))
            notes.append(gettext("Every box is worth the same."))
            if len({round(form.part.points / len(form.fields), 6) for form in variant.forms}) > 1:
                self.changes.append(pool.change("every box earns the same share, whatever its part's points"))
        body = qti.body_of(variant, page, scale)
        text = fill(page.asking(variant, notes, show_points=False), question, body.inputs)
        if len(text) > MAX_TEXT - len("<div></div>"):
            raise QuizpropError(
                f"Question {pool.label} ({question.template}) has {len(text):,} characters of HTML on paper "
                f"{variant.paper}, and Canvas takes {MAX_TEXT:,}.",
                "Shorten it, or split it into two questions.",
            )
        solution = fill(page.solution(variant), question, {})
        if len(solution) > MAX_TEXT:
            advice = gettext("Ask your teacher for the solutions of paper {code}.", code=variant.paper)
            solution = f"<p>{escape(advice)}</p>"
            self.changes.append(pool.change("the worked solution is too long for Canvas, and is left out"))
        self.images |= page.files
        return qti.item(f"{self._id}_{variant.name}", variant, body, text, solution, pool.points)
