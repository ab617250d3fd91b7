"""What is in the household's calendars."""

from datetime import date

from pydantic import AwareDatetime, BaseModel, Field


class Appointment(BaseModel):
    """One occurrence. An all-day one has dates, and ends on the day after its last."""

    title: str
    start: AwareDatetime | date = Field(union_mode="left_to_right")
    end: AwareDatetime | date = Field(union_mode="left_to_right")
    location: str = ""


class Agenda(BaseModel):
    events: list[Appointment]  # the earliest first
    unread: int = Field(default=0, description="How many calendars did not answer.")
