"""An MCP server with 20 tools of the kinds that a household sets up. They change nothing."""

import json
from typing import Literal

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("household", log_level="ERROR")
reads = server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
acts = server.tool(annotations=ToolAnnotations(destructive_hint=False), structured_output=False)

_HANDBOOK = {
    "Boiler": "The boiler is reset by holding the red button for five seconds.",
    "Wifi": "The guest wifi is called Heron, and its password is on the fridge.",
    "Bins": "The recycling is collected on Tuesdays, and garden waste on Fridays.",
    "Water": "The stopcock that shuts off the water is under the stairs.",
    "Fuses": "The fuse box is in the garage, behind the bicycles.",
    "Keys": "The neighbour at number 12 has a spare key.",
}


@reads
def get_forecast(city: str) -> str:
    """Get the weather forecast for a city."""
    return json.dumps({"city": city, "sky": "cloudy", "high_c": 14, "rain_chance": 0.2})


@reads
def get_stock_price(company: str) -> str:
    """Get the latest share price of a company."""
    return f"{company}: 182.40 USD, up 1.2% today"


@reads
def convert_currency(amount: float, from_currency: str, to_currency: str) -> str:
    """Convert an amount of money between currencies at today's exchange rate."""
    return f"{amount} {from_currency} = {amount * 1.1:.2f} {to_currency}"


@reads
def next_train(destination: str) -> str:
    """Find the next train departure to a station."""
    return f"17:42 to {destination}, platform 3, on time"


@reads
def flight_status(flight_number: str) -> str:
    """Check whether a flight is on time, delayed or has landed."""
    return f"{flight_number}: delayed by 25 minutes"


@reads
def track_parcel(tracking_number: str) -> str:
    """Track a parcel and get its expected delivery date."""
    return f"{tracking_number}: at the depot, due on Thursday"


@reads
def search_recipes(ingredient: str) -> str:
    """Search the family cookbook for recipes that use an ingredient."""
    return f"2 recipes: {ingredient} soup, baked {ingredient}"


@reads
def find_contact(name: str) -> str:
    """Look up a person's phone number and address in the address book."""
    return f"{name}: 555 0142, 8 Mill Lane"


@reads
def search_handbook(topic: str) -> str:
    """Search the house handbook for instructions about the boiler, wifi, bins, water, fuses and keys."""
    history = "This section was checked in spring. Tell the landlord if anything in it is out of date."
    return "\n".join(f"{title}: {text}\n{history} {history}" for title, text in _HANDBOOK.items())


@reads
def get_car_battery() -> str:
    """Get the electric car's battery level and remaining range."""
    return "64%, 212 km"


@reads
def get_solar_output() -> str:
    """Get how much electricity the solar panels have produced today."""
    return "11.3 kWh"


@reads
def list_tickets(status: Literal["open", "closed"]) -> str:
    """List the support tickets in the issue tracker."""
    return f"2 {status}: #41 printer jams, #44 slow laptop"


@reads
def get_account_balance(account: Literal["current", "savings"]) -> str:
    """Get the balance of a bank account."""
    return f"{account}: 1,204.50"


@acts
def create_ticket(title: str) -> str:
    """Create a new support ticket in the issue tracker."""
    return f"Created #45: {title}"


@acts
def close_ticket(number: int) -> str:
    """Close a support ticket in the issue tracker."""
    return f"Closed #{number}"


@acts
def send_sms(to: str, text: str) -> str:
    """Send a text message to a person."""
    return f"Delivered to {to}"


@acts
def water_garden(minutes: int) -> str:
    """Run the garden sprinklers for a number of minutes."""
    return f"Sprinklers on for {minutes} minutes"


@acts
def charge_car(percent: int) -> str:
    """Start charging the electric car up to a battery level."""
    return f"Charging to {percent}%"


@acts
def log_expense(amount: float, category: str) -> str:
    """Record money that was spent in the household budget."""
    return f"Recorded {amount} under {category}"


@acts
def book_meeting_room(hour: int, people: int) -> str:
    """Book a meeting room at the office today."""
    return f"Room B is booked at {hour}:00 for {people}"


if __name__ == "__main__":
    server.run()
