"""Pictures as a model is given them: small, upright JPEG data URLs."""

import base64
import binascii
import io

from PIL import Image, ImageOps

# Enough to read a label. A larger picture only costs a vision model more time.
MAX_SIDE_PX = 768
# A small file can unpack to gigabytes. This is above any phone's camera at its usual setting.
_MAX_PIXELS = 64_000_000
_FORMATS = ("JPEG", "PNG", "WEBP")


def downscaled(data_url: str) -> str:
    """The picture as a small JPEG data URL, upright and without its metadata. Raises ValueError."""
    header, _, payload = data_url.partition(",")
    if not (header.startswith("data:image/") and header.endswith(";base64")):
        raise ValueError("the image must be a base64 data URL, such as data:image/jpeg;base64,…")
    try:
        return from_file(base64.b64decode(payload))
    except binascii.Error as error:
        raise ValueError("the image's base64 is damaged") from error


def from_file(content: bytes) -> str:
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
            image.draft("RGB", (MAX_SIDE_PX, MAX_SIDE_PX))
            if image.width * image.height > _MAX_PIXELS:
                raise Image.DecompressionBombError
            return as_data_url(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError:
        raise ValueError(f"the image has more than {_MAX_PIXELS // 1_000_000} million pixels") from None
    except (OSError, SyntaxError) as error:  # Pillow raises the second for some damaged PNGs.
        raise ValueError("the image must be a whole JPEG, PNG or WebP file") from error


def as_data_url(image: Image.Image) -> str:
    image = image.convert("RGBA")
    image.thumbnail((MAX_SIDE_PX, MAX_SIDE_PX))
    # On black, which is what dropping the transparency gives, a drawing's lines would vanish.
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image)
    file = io.BytesIO()
    flat.save(file, "JPEG", quality=85)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
