"""A command's report, as a dict."""
import itertools
import json
from typing import Any

from ._library import Handle, checked, decode, encode, invalid, lib, stream_into


def render(report: Handle, form: str) -> str:
    data = bytearray()
    with stream_into(data) as stream:
        checked(lib.weft_report_write, report, encode(form), stream)
    return decode(data)


class Result(dict[str, Any]):
    """What a command found, with the keys and values of its JSON. str() is the program's text.

    `answer` is False where the program would exit with status 1, as for a deadlock. If the command
    refused to go on, the key "error" says why. `data` is what the program would have printed in
    place of a report, such as an exported network or routing tables.
    """
    answer: bool
    data: bytes

    _report: Handle | None = None  # a copy has all the forms instead
    _forms: dict[str, str]
    _form: str | None  # in which the program would print the report; None if it has only data
    _refusal: str

    def render(self, form: str = "text") -> str:
        """The report in one of the forms of --report: text, json, csv, markdown or html."""
        if form not in self._forms:
            if not self._report:
                raise invalid(f"unknown format {form!r}", "choose from " + ", ".join(self._forms))
            self._forms[form] = render(self._report, form)
        return self._forms[form]

    def __str__(self) -> str:
        text = self.render(self._form) if self._form else decode(self.data)
        return (text + self._refusal).removesuffix("\n")

    def _repr_html_(self) -> str | None:
        return self.render("html-fragment") if self._form and not self._refusal else None

    def _repr_svg_(self) -> str | None:
        return decode(self.data) if self.data.rstrip().endswith(b"</svg>") else None

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def __getstate__(self) -> dict[str, Any]:
        """The library's report cannot leave the process, so a copy takes all of its forms."""
        forms = (lib.weft_report_format_info(index).name for index in itertools.count())
        for form in itertools.takewhile(bool, forms):
            self.render(decode(form))
        return {name: value for name, value in vars(self).items() if name != "_report"}


Result.__module__ = "weft"


def make_result(report: Handle, form: str | None, answer: bool, data: bytes,
                refusal: str) -> Result:
    # Where the data is JSON and stands alone, as from export, that is what --json prints.
    is_json = not form and data.startswith(b"{")
    result = Result(json.loads(data if is_json else render(report, "json")))
    result.answer, result.data = answer, data
    result._report, result._forms, result._form, result._refusal = report, {}, form, refusal
    return result
