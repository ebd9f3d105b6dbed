import io
import zipfile

import pytest

from handful import HandfulError
from handful.server.loading import read_uploads


@pytest.mark.parametrize("name", ["week.ZIP", "a.xlsx"])
def test_a_zip_does_not_get_round_the_limit_on_uploads(name):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.xml", "<us-patent-grant><abstract>Salts</abstract></us-patent-grant>")
    with pytest.raises(HandfulError, match="is not uploaded"):
        read_uploads({name: packed.getvalue()}, "none", None)
