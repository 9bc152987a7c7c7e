"""How Telegram says no."""


class Refusal(Exception):
    """A call that fails through no fault of the bot's, such as an edit to a deleted message."""

    def __init__(self, status: int, description: str, retry_after: int | None = None) -> None:
        super().__init__(description)
        self.status = status
        self.description = description
        self.retry_after = retry_after


class Malformed(Refusal):
    """A call that a correct bot never makes."""

    def __init__(self, reason: str, status: int = 400, title: str = "Bad Request") -> None:
        super().__init__(status, f"{title}: {reason}")


def bad_request(reason: str) -> Refusal:
    return Refusal(400, f"Bad Request: {reason}")


def too_many_requests(seconds: int) -> Refusal:
    return Refusal(429, f"Too Many Requests: retry after {seconds}", seconds)
