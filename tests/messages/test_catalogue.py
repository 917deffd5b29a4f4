"""The messages, in English and Korean."""

import string

from bundong.messages import catalogue


def test_each_message_has_both_languages_and_the_same_blanks():
    for key, pair in catalogue().items():
        english, korean = ({name for _, name, _, _ in string.Formatter().parse(one) if name} for one in pair)
        assert english == korean, key
