import random
import sys
from itertools import pairwise

import jiwer
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from mtjury.words import Edit, as_read, count_words, damage, differences, edits, word_spans

sentences = st.lists(st.sampled_from(["a", "b", "cc", "dd,", "ż"]), max_size=12).map(" ".join)


def pieces(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a\u00a0b\u2028c\t d.", ["a", "b", "c", "d."]),
        ("我用iPhone 15。", ["我", "用", "iPhone", "15", "。"]),
        ("コーヒーか\u3099", ["コ", "ー", "ヒ", "ー", "か\u3099"]),
        ("น้ำที่", ["น้ำ", "ที่"]),
        ("ကောင်း", ["ကော", "င်း"]),
        ("학교에 간다", ["학교에", "간다"]),
        ("col·legi пʼять", ["col·legi", "пʼять"]),
        ("好👨‍👩‍👧好", ["好", "👨‍👩‍👧", "好"]),
        (" ", []),
    ],
)
def test_words_in_each_script(text, words):
    assert pieces(text, word_spans(text)) == words
    assert count_words(text) == len(words)


def test_every_kind_of_white_space_parts_words():
    text = "x".join(chr(code) for code in range(sys.maxunicode) if chr(code).isspace())
    assert pieces(text, word_spans(text)) == text.split()


@settings(max_examples=1000)
@given(st.text("ab\u0301我か\u3099นำ้ក្ខကော👩\u200d。"))
def test_no_grapheme_is_split_and_no_letter_lost(text):
    boundaries = {0, *(found.end() for found in regex.finditer(r"\X", text))}
    assert {edge for span in word_spans(text) for edge in span} <= boundaries
    assert "".join(pieces(text, word_spans(text))) == text


def test_what_reads_the_same_is_the_same():
    assert as_read(" ca\u0300\u00a0 phê\n") == "cà phê"


def test_differences_merge_neighbours():
    a, b = "The right of appeal is not available", "The right to appeal does not apply here"
    in_a, in_b = differences(a, b)
    assert pieces(a, in_a) == ["of", "is", "available"]
    assert pieces(b, in_b) == ["to", "does", "apply here"]
    assert differences("我今天去", "我明天去") == ([(1, 2)], [(1, 2)])


@given(sentences, sentences)
def test_what_is_not_marked_is_shared_whichever_side_a_text_is_on(a, b):
    def unmarked(text, spans):
        return [text[s:e] for s, e in word_spans(text) if not any(x <= s < y for x, y in spans)]

    in_a, in_b = differences(a, b)
    assert unmarked(a, in_a) == unmarked(b, in_b)
    assert differences(b, a) == (in_b, in_a)


def test_edits_come_in_reading_order():
    assert edits("so a boat leaves at dawn", "a ship leaves at dawn today") == [
        Edit("delete", "so", ""),
        Edit("replace", "boat", "ship"),
        Edit("insert", "", "today"),
    ]


@given(sentences, sentences.filter(bool))
def test_edits_are_as_few_as_jiwer_finds(before, after):
    assert len(edits(before, after)) == round(jiwer.wer(after, before) * len(after.split()))


@pytest.mark.parametrize("text", ["", "Good night.", "It is late now.", "你好吗？", "ha " * 30])
def test_too_little_to_damage(text):
    assert damage(text, random.Random(0)) is None


@pytest.mark.parametrize(
    "name",
    [
        "wmt20_en-pl/reference.pl.txt",
        "wmt23_en-he/reference.he.txt",
        "wmt23_en-zh/reference.zh.txt",
    ],
)
def test_a_damaged_copy_is_far_worse_but_has_the_same_form(data, name):
    texts = (data / name).read_text("utf-8").split("\n")[:200]
    copies = [(text, damage(text, random.Random(1))) for text in texts]
    copies = [(text, copy) for text, copy in copies if copy]
    assert len(copies) > 160
    kept = total = 0
    for text, copy in copies:
        before, after = (pieces(t, word_spans(t)) for t in (text, copy))
        assert copy == damage(text, random.Random(1)) != text
        assert (after[0], len(after)) == (before[0], len(before))
        assert regex.search(r"\p{P}*$", copy)[0] == regex.search(r"\p{P}*$", text)[0]
        assert 0.8 < len(copy) / len(text) <= 1.05
        kept += len(set(pairwise(before)) & set(pairwise(after)))
        total += len(before)
    assert kept / total < 0.15
