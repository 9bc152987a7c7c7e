"""The Telegram side of mtjury."""
