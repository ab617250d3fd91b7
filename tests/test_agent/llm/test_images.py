import base64
import io

import pytest
from PIL import ExifTags, Image

from agent.llm.images import MAX_SIDE_PX, downscaled


def data_url(image, kind="PNG", keep=1.0, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    content = file.getvalue()[: int(file.tell() * keep)]
    return f"data:image/{kind.lower()};base64,{base64.b64encode(content).decode()}"


def opened(url):
    assert url.startswith("data:image/jpeg;base64,")
    return Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_large_picture_keeps_its_shape_and_colour(kind):
    small = opened(downscaled(data_url(Image.new("RGB", (1600, 400), (200, 30, 30)), kind)))
    assert small.size == (MAX_SIDE_PX, MAX_SIDE_PX // 4)
    assert small.getpixel((50, 50)) == pytest.approx((200, 30, 30), abs=8)


def test_a_photo_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "Ada"})
    upright = opened(downscaled(data_url(Image.new("RGB", (80, 40)), "JPEG", exif=exif)))
    assert (upright.size, dict(upright.getexif())) == ((40, 80), {})


def test_what_is_transparent_becomes_white():
    assert opened(downscaled(data_url(Image.new("RGBA", (8, 8))))).getpixel((4, 4)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: "cat.jpg", "data URL"),
        (lambda: "data:image/png;base64,A", "base64"),
        (lambda: "data:image/png;base64,AAAA", "whole JPEG"),
        (lambda: data_url(Image.effect_noise((64, 64), 50), keep=0.5), "whole JPEG"),
        (lambda: data_url(Image.new("RGB", (8, 8)), "TIFF"), "whole JPEG"),
        (lambda: data_url(Image.new("1", (9000, 8000))), "million pixels"),
    ],
)
def test_what_is_no_usable_picture_is_refused_with_the_reason(make, says):
    with pytest.raises(ValueError, match=says):
        downscaled(make())
