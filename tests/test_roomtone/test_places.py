import pytest

from roomtone.places import place_called


@pytest.mark.parametrize(
    "name, zone",
    [
        ("Ontario", "America/Toronto"),
        ("Ontario, California", "America/Los_Angeles"),
        ("London, Ontario", "America/Toronto"),
        ("New Brunswick", "America/Moncton"),
        ("Western Australia", "Australia/Perth"),
        ("Melbourne, Victoria", "Australia/Melbourne"),
    ],
)
def test_a_province_comes_before_a_small_town_of_its_name(name, zone):
    assert place_called(name).time_zone == zone
