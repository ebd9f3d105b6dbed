import re

import numpy as np

from handful.encoding.flipda import Candidate, filled, generate, masked, select


def test_masks_hide_two_words_in_five_and_the_right_answer_restores_them():
    words = [f"w{n}" for n in range(20)]
    cloze = masked(words, np.random.default_rng(0))
    assert len(re.findall(r"w\d+", cloze)) == 12
    hidden = re.fullmatch(re.sub(r"<extra_id_\d+>", "(.+)", cloze), " ".join(words)).groups()
    answer = "".join(f"<extra_id_{n}> {run}" for n, run in enumerate(hidden))
    assert filled(cloze, answer) == " ".join(words)
    assert filled(cloze, answer.rpartition("<")[0]) == ""


def test_each_example_is_prompted_with_its_own_label_and_with_another():
    def echo_the_label(prompts):
        return [f"<extra_id_0> {re.search('about (.*?):', prompt)[1]}" for prompt in prompts]

    found = generate([("sun", "good_day"), ("rain", "bad")], echo_the_label, np.random.default_rng(0))
    assert found == [(0, "good day"), (0, "bad"), (1, "bad"), (1, "good day")]


def test_the_surest_candidate_is_kept_for_each_source_and_label():
    candidates = [Candidate(source, text) for source, text in zip([0, 0, 0, 1], "pqrs", strict=True)]
    assert select(candidates, "aaba", [0.9, 0.6, 0.5, 0.1]) == [("p", "a"), ("r", "b"), ("s", "a")]
