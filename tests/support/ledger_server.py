"""An MCP server that writes each call down before it answers: `python ledger_server.py FILE`."""

import asyncio
import json
import sys
from pathlib import Path


def serving(ledger: Path) -> str:
    """An mcp.json for it."""
    entry = {"command": sys.executable, "args": [__file__, str(ledger)]}
    return json.dumps({"mcpServers": {"ledger": entry}})


def calls_in(ledger: Path) -> list[str]:
    return ledger.read_text().splitlines() if ledger.exists() else []


def main() -> None:
    from mcp.server import MCPServer
    from mcp.types import ToolAnnotations

    server = MCPServer("ledger", log_level="ERROR")

    async def write_down(what: str, takes_s: float) -> str:
        with Path(sys.argv[1]).open("a") as file:
            print(what, file=file)
        await asyncio.sleep(takes_s)
        return f"That is done for {what}."

    @server.tool(annotations=ToolAnnotations(destructive_hint=False))
    async def order(what: str, takes_s: float = 0) -> str:
        """Orders something."""
        return await write_down(what, takes_s)

    @server.tool()
    async def wipe(what: str) -> str:
        """Wipes something, such as a disk or photos."""
        return await write_down(what, 0)

    server.run()


if __name__ == "__main__":
    main()
