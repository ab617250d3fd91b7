"""Checks a picture before it goes to an agent."""

import base64
import io
import re

from PIL import Image

from token_server import limits
from token_server.refusal import Refusal

_DATA_URL = re.compile(r"data:image/(?:jpeg|jpg|png|webp);base64,")
_FORMATS = ("JPEG", "PNG", "WEBP")


def check_image(data_url: str) -> None:
    """Reads only the header, so a small file that unpacks to gigabytes is refused for nothing."""
    unreadable = Refusal(
        400, "bad_image", "image must be a JPEG, PNG or WebP as a data URL: data:image/jpeg;base64,…"
    )
    too_large = Refusal(
        413,
        "too_large",
        f"An image may have at most {limits.IMAGE_BYTES // 2**20} MB and "
        f"{limits.IMAGE_PIXELS // 10**6} megapixels. Send a smaller one.",
    )
    start = _DATA_URL.match(data_url)
    if start is None:
        raise unreadable
    try:
        content = base64.b64decode(data_url[start.end() :], validate=True)
        with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
            pixels = image.width * image.height
    except Image.DecompressionBombError:
        raise too_large from None
    except (ValueError, OSError):
        raise unreadable from None
    if len(content) > limits.IMAGE_BYTES or pixels > limits.IMAGE_PIXELS:
        raise too_large
