import re

import pytest
import segno

from roomtone_cli.welcome import boxed, invitation, qr_lines

LINK = "http://192.168.1.20:8480/#ABCD-EFGH"
STATUS = {"url": "http://192.168.1.20:8480/", "ca_fingerprint": "AB:CD"}
CODE = {"url": LINK, "code": "ABCD-EFGH", "role": "owner", "expires_at": "2030-01-01T12:00:00Z"}


@pytest.mark.parametrize("coloured", [True, False])
def test_the_qr_code_is_dark_on_light_with_its_margin(coloured):
    lines = [re.sub(r"\x1b\[[\d;]+m", "", line)[2:] for line in qr_lines(LINK, coloured=coloured)]
    inked = [[character in half for character in line] for line in lines for half in ("▀█", "▄█")]
    # Coloured ink is black, and a terminal's own is light.
    dark = [[ink == coloured for ink in row] for row in inked]
    wanted = [list(map(bool, row)) for row in segno.make_qr(LINK).matrix_iter(border=4)]
    assert dark[:-1] == wanted and not any(dark[-1])


def test_a_code_comes_with_its_link_its_role_and_the_fingerprint():
    text = "\n".join(invitation(STATUS, CODE))
    assert all(part in text for part in (LINK, "type ABCD-EFGH", "owner", "AB:CD"))


def test_without_a_code_it_says_how_to_get_one():
    text = "\n".join(invitation(STATUS, None))
    assert STATUS["url"] in text and "roomtone pair" in text and "#" not in text


def test_a_notice_stands_out():
    assert boxed(None) == [] and boxed("Not Gemma.")[1:] == ["!" * 78, "Not Gemma.", "!" * 78]
