"""A strict Bot API stand-in on 127.0.0.1, and its chat page."""
