"""A draft for each student, and a table from which a mail merge makes the same mails."""

import re
from collections import Counter
from collections.abc import Sequence
from email.message import EmailMessage
from email.policy import SMTP
from pathlib import Path

from quizprop.course.ledger import digest_of
from quizprop.course.roster import Student
from quizprop.errors import one_line
from quizprop.locale import gettext
from quizprop.platforms.packing.parcel import Delivery, LeftOut, Parcel
from quizprop.tables.table import folded
from quizprop.tables.write import csv_bytes

TABLE_FILE = "mail-merge.csv"
_TYPES = {".pdf": "application/pdf", ".html": "text/html", ".md": "text/markdown", ".zip": "application/zip"}
# Exactly one address. Without `=`, nothing in it can be decoded into a second.
_ADDRESS = re.compile(r"[\w'+%-]+(\.[\w'+%-]+)*@[a-z\d-]+(\.[a-z\d-]+)+", re.A | re.I)


def for_mail(
    parcels: Sequence[Parcel], students: Sequence[Student], title: str, is_feedback: bool, folder: Path
) -> Delivery:
    """Make the mails of those who have an address of their own. `folder` is where the files will be."""
    sharing = Counter(folded(student.aliases.get("email", "")) for student in students)
    delivery, rows = Delivery(), []
    subject, text = _wording(" ".join(one_line(title).split()), is_feedback)
    most = max((len(parcel.files) for parcel in parcels), default=1)
    for parcel in parcels:
        student = parcel.student
        address = student.aliases.get("email", "")
        if why := _fault(address, sharing[folded(address)]):
            delivery.left_out.append(LeftOut.of(student, why))
            continue
        name = one_line(student.name)
        body = f"{gettext('Dear {name},', name=name) if name else gettext('Hello,')}\n\n{text}\n"
        copies = {f"files/{parcel.label}/{file}": data for file, data in parcel.files.items()}
        delivery.files |= {**copies, f"drafts/{parcel.label}.eml": _draft(address, subject, body, parcel)}
        delivery.students.append(student.id)
        attachments = [str(folder.absolute() / path) for path in copies]
        rows.append([address, name, student.id, subject, text, *attachments, *[""] * (most - len(copies))])
    more = [f"attachment{number}" for number in range(2, most + 1)]
    header = ["email", "name", "student", "subject", "message", "attachment", *more]
    delivery.files[TABLE_FILE] = csv_bytes([header, *rows])
    return delivery


def _fault(address: str, owners: int) -> str:
    if not address:
        return "the roster has no address for them"
    if not _ADDRESS.fullmatch(address):
        return "their address is not one plain address"
    return "another student has the same address" if owners > 1 else ""


def _wording(title: str, is_feedback: bool) -> tuple[str, str]:
    """The subject and the message. Neither has the total, which a locked phone would show to anyone."""
    if is_feedback:
        return (
            gettext("{title}: your feedback", title=title),
            gettext("Your marks and feedback for {title} are attached.", title=title),
        )
    return (
        gettext("{title}: your paper", title=title),
        gettext("Your paper for {title} is attached. Please answer your own, as papers differ.", title=title),
    )


def _draft(address: str, subject: str, body: str, parcel: Parcel) -> bytes:
    """It has no sender and no date: the mail program gives it those."""
    mail = EmailMessage(SMTP)
    mail["To"] = address
    mail["Subject"] = subject.replace("=?", "= ?")  # which would start an encoded word
    mail["X-Unsent"] = "1"  # Outlook opens it as a draft
    mail.set_content(body, cte="quoted-printable")
    for name, data in parcel.files.items():
        maintype, subtype = _TYPES[Path(name).suffix].split("/")
        charset = {"charset": "utf-8"} if maintype == "text" else {}
        mail.add_attachment(data, maintype=maintype, subtype=subtype, filename=name, params=charset)
    mail.set_boundary(f"=_{digest_of(address.encode())}")  # a random one would change the file on each run
    return mail.as_bytes()
