"""The routes that serve scans. A picture is asked for by the ids of a script, a part or a page, never by a path."""

from flask import Flask, Response, abort, request, url_for

from quizprop.grading.entries import ScriptId
from quizprop.grading.scan_pictures import answer_picture, header_picture, page_picture
from quizprop.jobs.mark import Desk, Tally
from quizprop.web.desk.trimming import trimmed


def serve_pictures(app: Flask, desk: Desk) -> None:
    """Add the routes, and the functions by which layouts link to them."""

    def asked_script() -> ScriptId:
        return ScriptId(request.args.get("paper", ""), request.args.get("student", ""))

    @app.get("/crop")
    def crop() -> Response:
        script, part = asked_script(), request.args.get("part", "")
        with desk.open():
            is_shown = script in desk.tallies and part in desk.tallies[script].scanned
            picture = answer_picture(desk.scans, script, part) if is_shown else None
            if picture and request.args.get("trim"):
                page = desk.scans.pages.get(desk.tallies[script].scanned[part][-1])
                if page and page.is_placed and (layout := desk.scans.layouts.get(page.layout)):
                    picture = trimmed(picture, layout.parts[part])
            return jpeg(picture)

    @app.get("/header")
    def header() -> Response:
        with desk.open():
            return jpeg(header_picture(desk.scans, asked_script()))

    @app.get("/scan")
    def scan() -> Response:
        with desk.open():
            return jpeg(page_picture(desk.scans, request.args.get("digest", "")))

    # The page keeps pictures by their addresses, so an address must change when its picture does.
    def crop_url(tally: Tally, part: str, trim: bool = False) -> str:
        script = tally.score.id
        scans = "-".join(tally.scanned[part])
        return url_for(
            "crop", paper=script.paper, student=script.student, part=part, scans=scans, trim=trim or None
        )

    def header_url(tally: Tally) -> str:
        script = tally.score.id
        scans = "-".join(page.digest for page in desk.scans.pages_of(script))
        return url_for("header", paper=script.paper, student=script.student, scans=scans)

    def whole_page(tally: Tally, part: str) -> str:
        """Give the digest of the page that stands in for a part's crop, if no scan of it could be placed."""
        pages = [desk.scans.pages[digest] for digest in tally.scanned[part] if digest in desk.scans.pages]
        return pages[-1].digest if pages and not any(page.is_placed for page in pages) else ""

    app.jinja_env.globals.update(crop_url=crop_url, header_url=header_url, whole_page=whole_page)


def jpeg(picture: bytes | None) -> Response:
    """Answer with a picture, or with 404 if there is none."""
    if picture is None:
        abort(404)
    return Response(picture, mimetype="image/jpeg")
