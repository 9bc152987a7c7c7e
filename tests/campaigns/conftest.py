import pytest

from tests.judging.material import texts


@pytest.fixture
def files(site):
    """The options of `mtjury new` for twelve lines of a source, a reference and two systems."""
    given = texts(12, ("north", "south", "east"), references=True)
    columns = {
        "source": [segment.source for segment in given.segments],
        "reference": [segment.references[0] for segment in given.segments],
        **given.translations,
    }
    for name, lines in columns.items():
        (site.folder / f"{name}.txt").write_text("\n".join(lines) + "\n", "utf-8")
    return (
        *("--languages", "en-pl", "--source", "source.txt", "--reference", "reference.txt"),
        *("--system", "north=north.txt", "--system", "south=south.txt"),
    )
