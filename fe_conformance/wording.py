"""Wording that the reports and the viewer share."""


def count(number: float, noun: str, plural: str = "") -> str:
    """`1 tile` or `1,024 tiles`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
