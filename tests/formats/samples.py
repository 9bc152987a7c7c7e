"""Small model-written files to read."""

import csv
import io
import zipfile

import xlsxwriter

from mtjury.formats import InputFile

SOURCES = ("The boat leaves at dawn.", '"Good night," she said.', "Please close the window.")
REFERENCES = ("Łódź odpływa o świcie.", '"Dobranoc" – powiedziała.', "Proszę zamknąć okno.")
ALPHA = ("Łódź wypływa o świcie.", '"Dobranoc", rzekła.', "Zamknij okno, proszę.")
BETA = ("Statek odchodzi o świcie.", "Dobrej nocy życzyła.", "Proszę zamknąć to okno.")
BOTH = {"alpha": ALPHA, "beta": BETA}


def text(name, content, encoding="utf-8"):
    return InputFile(name, content.encode(encoding))


def lines(name, texts):
    return text(name, "".join(f"{line}\n" for line in texts))


def rows(header, *columns):
    return [header, *map(list, zip(*columns, strict=True))]


def wide(*header):
    header = header or ("source", "reference", "alpha", "beta")
    return rows(list(header), SOURCES, REFERENCES, ALPHA, BETA)


def delimited(table, name="test.csv", separator=",", encoding="utf-8", **options):
    output = io.StringIO()
    csv.writer(output, delimiter=separator, **options).writerows(table)
    return text(name, output.getvalue(), encoding)


def workbook(name="test.xlsx", change=None, **sheets):
    output = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with xlsxwriter.Workbook(output, options) as book:
        for title, table in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(table):
                sheet.write_row(number, 0, row)
        if change:
            change(book, sheet)
    return InputFile(name, output.getvalue())


def zipped(*files, name="upload.zip", method=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for file in files:
            archive.writestr(file.name, file.data)
    return InputFile(name, output.getvalue())


def xliff(name, units, target_language="pl"):
    """XLIFF 1.2 from (id, source, target) or from ready XML."""
    body = "".join(
        unit
        if isinstance(unit, str)
        else '<trans-unit id="{}"><source>{}</source><target>{}</target></trans-unit>'.format(*unit)
        for unit in units
    )
    return text(
        name,
        '<?xml version="1.0" encoding="UTF-8"?>'
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:mq="MQXliff">'
        f'<file original="guide.docx" source-language="en" target-language="{target_language}">'
        f"<body>{body}</body></file></xliff>",
    )


def assert_is_the_sample(texts):
    assert tuple(segment.source for segment in texts.segments) == SOURCES
    assert [segment.references for segment in texts.segments] == [(r,) for r in REFERENCES]
    assert texts.translations == BOTH
