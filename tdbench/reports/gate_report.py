"""A gate's checks as a Markdown table and as JUnit XML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from tdbench.reports.escaping import markdown

JUNIT_START = '<testsuites name="tdbench gate">'
_NAMED_IMAGES = 10
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Check:
    subject: str
    measure: str
    baseline: float
    candidate: float
    change: float
    tolerance: float
    worse_images: Sequence[str] = ()
    unit: str = ""
    """Of the change and the tolerance."""

    @property
    def passed(self) -> bool:
        return round(self.change + self.tolerance, 9) >= 0

    def describe_images(self) -> str:
        count = len(self.worse_images)
        names = ", ".join(self.worse_images[:_NAMED_IMAGES]) + (", …" if count > _NAMED_IMAGES else "")
        return f"{self.subject}: {count} image{'s' * (count != 1)} got worse: {names}"


def as_markdown(checks: Sequence[Check]) -> str:
    lines = [
        "| Check | Measure | Baseline | Candidate | Change | Tolerance | Result |",
        "|---|---|--:|--:|--:|--:|---|",
    ]
    for check in checks:
        figures = f"{check.baseline:.2f} | {check.candidate:.2f} | {check.change:+z.2f}{check.unit}"
        verdict = "pass" if check.passed else "**FAIL**"
        lines.append(
            f"| {markdown(check.subject)} | {check.measure} | {figures} | {check.tolerance:g}{check.unit} | {verdict} |"
        )
    lines += [f"\n{markdown(check.describe_images())}" for check in checks if check.worse_images and not check.passed]
    return "\n".join(lines)


def as_junit(checks: Sequence[Check], error: str | None = None) -> str:
    """With `error`, the reason why nothing could be checked."""
    root = Element("testsuites", name="tdbench gate")
    counts = {
        "tests": len(checks) + bool(error),
        "failures": sum(not each.passed for each in checks),
        "errors": +bool(error),
    }
    suite = SubElement(root, "testsuite", {key: str(count) for key, count in counts.items()}, name="tdbench gate")
    for check in checks:
        case = SubElement(suite, "testcase", classname=check.subject, name=check.measure)
        if not check.passed:
            message = f"{check.measure} fell from {check.baseline:.2f} to {check.candidate:.2f}"
            SubElement(case, "failure", message=message).text = "\n".join(check.worse_images)
    if error:
        SubElement(SubElement(suite, "testcase", classname="records", name="comparable"), "error", message=error)
    return _NOT_IN_XML.sub("\ufffd", tostring(root, "unicode")) + "\n"
