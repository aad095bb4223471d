import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.prompt.amounts import parse_amounts


@pytest.mark.parametrize(
    "text",
    [
        "-1, 0, 0.5, 2",
        "-1,0,.5,2,",
        "\ufeff[−1.0; 0; 0.5; +2]\r\n",
        "－１，０，０．５、２",
        "-1\t-0\n0.5\u00a02 2",
    ],
)
def test_lists_as_people_type_them(text):
    assert str(parse_amounts(text, -1, 3)) == "[-1.0, 0.0, 0.5, 2.0]"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0; 1,2; 2", "one number or two"),
        ("0, 0,5, 1", "one number or two"),
        ("0,5", "outside -1 to 3"),
        ("- 1\n- 2", "Cannot read '-'"),
        ("0-3", "Cannot read '0-3'"),
        ("nan", "Cannot read 'nan'"),
        (" ", "are 0 `amounts`"),
        (" ".join(f"0.{n:02}" for n in range(17)), "Give 1 to 16"),
        ("1 " * 600, "over 1,000 characters"),
    ],
)
def test_what_is_unclear_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_amounts(text, -1, 3)


@given(
    st.lists(st.integers(-100, 300), min_size=1, max_size=16, unique=True),
    st.sampled_from([",", ", ", " ", ";", "\n"]),
)
def test_a_written_list_is_read_back(hundredths, separator):
    amounts = [n / 100 for n in hundredths]
    assert parse_amounts(separator.join(f"{a:g}" for a in amounts), -1, 3) == amounts
