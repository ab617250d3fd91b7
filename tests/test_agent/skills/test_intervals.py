from datetime import datetime
from zoneinfo import ZoneInfo

import pytest


@pytest.mark.parametrize(
    "said, answer",
    [
        ("How many days between March 3rd and April 9th?", "37 days from Wednesday, March 3, 2027 to Friday"),
        ("How many days are there from Christmas to Easter?", "93 days from Friday, December 25, 2026"),
        ("How many days between 1 January 2020 and 1 March 2020?", "60 days from"),
        ("How many weeks until Christmas?", "50 weeks and 4 days until"),
        ("How many weeks between now and Easter?", "11 weeks and 5 days until"),
        ("How many months until Christmas?", "11 months and 20 days until"),
        ("How many hours until tomorrow?", "14 hours until"),
        ("How many hours between 9 am and 5:30 pm?", "8 hours and 30 minutes from 9 AM to 5:30 PM."),
        ("How long is it from 9 to 5?", "8 hours from 9 AM to 5 PM."),
        ("How long from 10 pm until 6 am?", "8 hours from 10 PM to 6 AM."),
        # The clocks go forward in that night.
        ("How many hours from March 27th at 6 pm to March 28th at 6 am?", "11 hours from"),
    ],
)
async def test_it_counts_between_the_ends_and_in_the_unit_asked_for(say, said, answer):
    say.now = datetime(2027, 1, 5, 10, tzinfo=ZoneInfo("Europe/London"))
    assert (await say(said)).startswith(f"It's {answer}")


@pytest.mark.parametrize(
    "said", ["How many meetings do I have between Monday and Friday?", "How long is the flight from 9 to 5?"]
)
async def test_the_length_of_something_else_is_not_the_clocks_to_tell(say, said):
    await say(said)
    assert say.route.skill != "clock"


@pytest.mark.parametrize(
    "said, answer",
    [
        ("How many days are in February?", "February 2027 has 28 days."),
        ("How many days does February 2028 have?", "February 2028 has 29 days."),
        ("How many days were in last month?", "December 2026 had 31 days."),
        ("How many days in 2028?", "2028 has 366 days."),
        ("How many days are left in the year?", "2027 has 360 days left after today."),
        ("How many days left this month?", "January 2027 has 26 days left after today."),
        ("Is 2100 a leap year?", "No, 2100 is not. The first leap year after it is 2104."),
        ("Will next year be a leap year?", "Yes, 2028 is a leap year."),
        ("When's the next leap year?", "The next leap year is 2028."),
        ("How many days in London?", None),
    ],
)
async def test_it_knows_the_lengths_of_months_and_years(say, said, answer):
    say.now = datetime(2027, 1, 5, 10, tzinfo=ZoneInfo("Europe/London"))
    assert await say(said) == answer
