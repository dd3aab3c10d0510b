"""What Skerry raises, beside `TypeError` and `MemoryError`, and what it warns with."""

import re


class Error(Exception):
    """The base of Skerry's errors. Raised as it is when the GPU fails."""

    __module__ = "skerry"


class InputError(Error, ValueError):
    """A file or an argument that cannot be used.

    `file` is empty unless it is a file, and `line` is 0 unless the fault is on one line.
    """

    __module__ = "skerry"

    def __init__(self, message: str, file: str = "", line: int = 0) -> None:
        super().__init__(message)
        self.file = file
        self.line = line


class BackendUnavailableError(Error, RuntimeError):
    """The back end or engine asked for cannot run here."""

    __module__ = "skerry"


class ReadWarning(UserWarning):
    """Something worth knowing about an input, such as rows that have no weight."""

    __module__ = "skerry"


# The core's messages name the flags of the commands. These flags are not spelled as their keywords.
_KEYWORDS = {
    "--header": "header=True",
    "--no-header": "header=False",
    "--bipartite": "bipartite=True",
    "--no-bipartite": "bipartite=False",
    "--ids": "text_ids",
    "--ids text": "text_ids=True",
    "--ignore-counts": "ignore_counts=True",
    "--zero-based": "zero_based=True",
    "--spreadsheet": "spreadsheet=True",
    "--exact-ids": "exact_ids=True",
    "--at-most": "at_most=True",
    "--strong": "strong=True",
    "--force": "force=True",
    "--why": "why()",
}
_FLAG = re.compile(
    r"""(?<!\w)'[^']*'  # What a message quotes of the input stays as it is.
    | --columns\ (?P<first>[^\s,]+),(?P<second>[^\s,;]+?)(?=[,;.]?(?:\s|$))
    | --(?P<worded>format|missing-ids|separator)\ (?P<word>(?!and\b|or\b|to\b)[a-z]+)
    | --(?P<numbered>skip|vertices|threshold)\ (?P<number>-?\d(?:[\d.,e+-]*\d)?)
    | --ids\ text | (?<![\w-])--[a-z][a-z-]*""",
    re.VERBOSE,
)


def _keyword(flag: re.Match[str]) -> str:
    if flag["first"]:
        ends = tuple(int(end) if end.isdecimal() else end for end in flag.group("first", "second"))
        return f"columns={ends}"
    if flag["worded"]:
        return f"{flag['worded'].replace('-', '_')}={flag['word']!r}"
    if flag["numbered"]:
        is_list = "," in flag["number"]
        return (
            f"thresholds=[{flag['number']}]" if is_list else f"{flag['numbered']}={flag['number']}"
        )
    if flag[0].startswith("'"):
        return flag[0]
    return _KEYWORDS.get(flag[0], flag[0][2:].replace("-", "_") + "=")


def in_keywords(message: str) -> str:
    """A message of the core, with keywords in place of flags."""
    return _FLAG.sub(_keyword, message)


def from_core(file: str, line: int, cause: str) -> InputError:
    place = f"{file}:{line}: " if line > 0 else f"{file}: "
    return InputError((place if file else "") + in_keywords(cause), file, line)
