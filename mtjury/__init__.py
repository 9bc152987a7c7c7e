"""Pure logic: no Telegram, no SQLite."""
