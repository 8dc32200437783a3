"""Faults that users have reported in other splitters."""

import re
from itertools import pairwise

from support import LONG, left_alone, pieces, split, srt, texts, vtt

import cueslice


def test_italics_are_closed_and_reopened():
    assert [(text[:3], text[-4:]) for text in texts(srt(f"<i>{LONG}</i>"))] == [("<i>", "</i>")] * 2


def test_tags_are_not_counted_as_length():
    assert left_alone(srt(f'<font color="#ffff00"><i>{"x" * 42}</i></font>')) == set()


def test_no_cut_inside_a_contraction_and_no_dash_left_behind():
    text = "- It isn't here, and it isn’t there. - Well, then it isn't anywhere."
    for width in range(10, 43):
        lines = [line for cue in pieces(srt(text), max_chars=width) for line in cue.lines]
        assert " ".join(lines) == text
        assert not any("-" in line[1:] or line == "-" for line in lines)


def test_no_long_line_survives():
    cues = pieces(srt((0, 300, f"{LONG} " * 20), (301, 309, f"Short.\n{LONG}")))
    assert max(len(line) for cue in cues for line in cue.lines) <= 42
    assert max(len(cue.lines) for cue in cues) == 2


def test_the_gap_does_not_push_the_end_later():
    assert [cue[:2] for cue in pieces(srt(LONG), min_gap=0.1)] == [(0, 4225), (4325, 8000)]


def test_a_comma_list_does_not_become_one_word_cues():
    text = "We bought apples, pears, plums, figs, dates, limes, melons, grapes, onions and leeks."
    cues = pieces(srt((0, 5, text)))
    assert len(cues) == 2
    assert all(cue.end - cue.start >= 1000 for cue in cues)
    assert all(len(line.split()) > 1 for cue in cues for line in cue.lines)


def test_limits_hold_for_chinese():
    text = (
        "渡轮在天亮之前就离开了港口而码头上的人整夜都没有睡觉我们把箱子数了两遍因为数字总是对不上"
    )
    written, report = cueslice.split_text(srt(text), cueslice.PRESETS["chinese"])
    lines = re.findall("[一-鿿]+", written)
    assert "".join(lines) == text
    assert max(map(len, lines)) <= 16
    assert report.problems == ()


def test_pieces_do_not_repeat_the_same_times():
    cues = pieces(srt(LONG), max_chars=20, max_lines=1)
    assert len(cues) > 6
    assert all(a.start < a.end == b.start < b.end for a, b in pairwise(cues))


def test_webvtt_settings_carry_over():
    settings = " line:10% position:20%,line-left align:start\n"
    written, _ = split(vtt(LONG).replace("08.000\n", f"08.000{settings}"))
    assert written.count(settings) == 2
