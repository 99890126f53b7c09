"""Zip files that are the same whenever their contents are."""

import io
from collections.abc import Mapping
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def zip_bytes(members: Mapping[str, bytes]) -> bytes:
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, data in members.items():
            member = ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, ZIP_DEFLATED, compresslevel=1)
    return file.getvalue()
