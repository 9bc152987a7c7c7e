import io

from PIL import Image
from telegram import InlineKeyboardButton, InlineKeyboardMarkup


def keys(*rows):
    """A keyboard whose buttons have their labels for data."""
    return InlineKeyboardMarkup(
        [[InlineKeyboardButton(label, callback_data=label) for label in row] for row in rows]
    )


def png(width=60, height=40):
    image = io.BytesIO()
    Image.new("RGB", (width, height), "teal").save(image, "PNG")
    return image.getvalue()
