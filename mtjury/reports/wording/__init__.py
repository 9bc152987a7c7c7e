"""The sentences that text, HTML and xlsx share. All are plain text: renderers escape them."""
