"""A student who has worked out an answer as for paper, and enters it as the exported question asks."""

import csv
import html
import io
import re
from decimal import Decimal
from string import ascii_uppercase

from tests.platforms.canvas_reader import without_tags
from tests.platforms.moodle_reader import NUMBER, as_text
from tests.pseudo_language import disguised


def asked(key, markup):
    """The question that a tag names, and its parts in the order of their boxes."""
    code, number, letters = re.search(r"\[ref (\w+)-(\d+)([a-z]+)-", markup).groups()
    (paper,) = (paper for paper in key.papers if paper.id == code)
    question = paper.by_slot[int(number) - 1]
    labels = re.findall(r"<sup>\((\w)\)</sup>|<strong>\((\w)\)</strong>", markup)
    order = [in_listing or prompted for in_listing, prompted in labels]
    parts = [part for part in question.parts if part.letter in letters]
    return question, sorted(parts, key=lambda part: order.index(part.letter))


def option_for(part, answer, options):
    """For a formula or an open array that became multiple choice."""
    shown = (
        rf"\({part.rule.with_answer(answer).latex}\)" if part.kind == "formula" else answer.replace("-", "−")
    )
    return [" ".join(option.split()) for option in options].index(" ".join(shown.split()))


def is_joined(part, markup):
    """Whether the part's instruction asks for everything in one box."""
    asking = markup.partition(f"<strong>({part.letter})</strong>")[2]
    words, asking = "with commas between them", re.split(r"<strong>\(\w\)</strong>", asking)[0]
    return words in asking or disguised(words) in asking


def typed(part, answer, markup):
    """The text for each box."""
    if part.kind != "array":
        return [answer]
    numbers = re.findall(NUMBER, answer)
    return [", ".join(numbers)] if is_joined(part, markup) else numbers


def is_made_choice(part):
    return part.kind == "formula" or bool(getattr(part.rule, "accept", ""))


def on_moodle(key, exported, changed=None):
    """The key's answers, but for those in `changed`, by part letter."""
    responses = []
    for part in asked(key, exported.html)[1]:
        answer = (changed or {}).get(part.letter, part.answer)
        if exported.kind == "cloze" and is_made_choice(part):
            responses.append([option_for(part, answer, exported.blanks[len(responses)].options)])
        elif part.kind == "choice" and not is_joined(part, exported.html):
            responses.append([ascii_uppercase.index(letter) for letter in re.findall("[A-Z]", answer)])
        else:
            responses += typed(part, answer, exported.html)
    return responses


def on_canvas(key, item, changed=None):
    responses = []
    for part in asked(key, item.html)[1]:
        answer = (changed or {}).get(part.letter, part.answer)
        if item.kind == "numerical_question":
            scale = re.search(r"multiply by \\\(10\^\{(\d+)", item.html)
            responses.append(
                f"{Decimal(answer.strip('%').replace(',', '')).scaleb(int(scale[1]) if scale else 0):f}"
            )
        elif is_made_choice(part) and item.blanks:
            listed = item.html.partition(f"<strong>({part.letter})</strong>")[2].partition("</ul>")[0]
            options = [as_text(option) for option in re.findall(r"</b> (.*?)</li>", listed)]
            responses.append(ascii_uppercase[option_for(part, answer, options)])
        elif is_made_choice(part):
            responses.append(
                [option_for(part, answer, list(map(as_text, item.labels["response1"].values())))]
            )
        elif part.kind == "choice" and not item.blanks:
            responses.append([ascii_uppercase.index(letter) for letter in re.findall("[A-Z]", answer)])
        else:
            responses += typed(part, answer, item.html)
    return responses


def report(attempts, *, identity=("ID number", "Email address")):
    """Moodle's Responses report. An attempt is (number, status, [(question, responses)])."""
    slots = range(1, len(attempts[0][2]) + 1)
    rows = [
        ["Last name", "First name", *identity, "Status", "Started", "Completed", "Duration", "Grade/10.00"]
    ]
    rows[0] += [f"{column} {slot}" for slot in slots for column in ("Question", "Response", "Right answer")]
    for number, status, answered in attempts:
        fields = {"ID number": f"0090{number:02}", "Email address": f"s{number}@example.com"}
        row = [f"{number:02}", "Student", *map(fields.get, identity), status]
        row += ["2 January 2027  9:13 AM", "2 January 2027  9:25 AM", "12 mins 34 secs", "5.00"]
        for question, responses in answered:
            row += [
                as_text(question.visible),
                question.summary(responses) if status == "Finished" else "-",
                "-",
            ]
        rows.append(row)
    return rows


def analysis(attempts):
    """Canvas's Student Analysis. An attempt is (number, [(item, responses)])."""
    items = list(dict.fromkeys(item for _, answered in attempts for item, _ in answered))
    rows = [["name", "id", "sis_id", "section", "section_id", "section_sis_id", "submitted", "attempt"]]
    for id, item in enumerate(items, 7001):
        rows[0] += [f"{id}: {without_tags(item.html)}", str(item.points)]
    rows[0] += ["n correct", "n incorrect", "score"]
    for number, answered in attempts:
        row = [f"Name {number}", f"1{number:02}", f"0090{number:02}", "A", "11", "SEC-A"]
        row += ["2027-01-02 09:25:00 UTC", "1"]
        responses = dict(answered)
        for item in items:
            row += [item.summary(responses[item]), "0.0"] if item in responses else ["", ""]
        rows.append([*row, "0", str(len(answered)), "0.0"])
    return rows


def save_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
    return path


def download(path, rows):
    """Every format but HTML loses what looks like a tag, and its line breaks."""
    if path.suffix == ".html":
        cells = "".join(f"<tr>{''.join(f'<td>{html.escape(c)}</td>' for c in row)}</tr>" for row in rows)
        path.write_text(f"<!DOCTYPE html><html><body><table>{cells}</table></body></html>", encoding="utf-8")
    else:
        text = io.StringIO()
        flat = ([re.sub(r"<[^\s>][^>]*>", "", cell).replace("\n", " ") for cell in row] for row in rows)
        csv.writer(text, lineterminator="\n").writerows(flat)
        path.write_text(text.getvalue(), encoding="utf-8-sig")
    return path
