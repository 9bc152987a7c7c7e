"""One Report value, built from a Study and rendered as text, charts, HTML, JSON and xlsx."""
