"""Where a kind meets a world: the stepping loop, and scoring by episodes."""
