"""Pages for people: reports, replays, plots and notebook displays."""
