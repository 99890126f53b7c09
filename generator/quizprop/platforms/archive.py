"""The zip files that the platforms import."""

import io
from collections.abc import Iterable
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

Member = tuple[str, Iterable[bytes]]  # a path in the archive, and its content in pieces


def zipped(members: Iterable[Member]) -> bytes:
    """Make a zip file. Its members are undated, so that the same content gives the same bytes."""
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, pieces in members:
            member = ZipInfo(name)
            member.compress_type, member.external_attr = ZIP_DEFLATED, 0o644 << 16
            with archive.open(member, "w") as stream:
                stream.writelines(pieces)
    return file.getvalue()
