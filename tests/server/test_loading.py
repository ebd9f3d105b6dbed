import io
import zipfile

import pytest

from handful import HandfulError
from handful.server.loading import read_uploads


def test_a_zip_does_not_get_round_the_limit_on_uploads():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.xml", "<us-patent-grant><abstract>Salts</abstract></us-patent-grant>")
    with pytest.raises(HandfulError, match="a zip is not uploaded"):
        read_uploads({"week.ZIP": packed.getvalue()}, "none", None)
