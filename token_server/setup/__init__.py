"""What the owner sets up on the page: settings that change while the box runs, and its connections."""
