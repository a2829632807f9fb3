"""JUnit XML, with one test for each invariant of each profile."""

from xml.etree import ElementTree

from fe_conformance.engine.results import Result
from fe_conformance.engine.verdict import Verdict
from fe_conformance.report.text import printable, sentence, story_lines


def junit_xml(verdict: Verdict) -> bytes:
    report = verdict.report
    root = ElementTree.Element("testsuites", name=printable(verdict.checked), time=str(report.seconds))
    suites: dict[str, ElementTree.Element] = {}

    def test(suite: str, name: str, tag: str = "", message: str = "", text: str = "") -> None:
        if suite not in suites:
            suites[suite] = ElementTree.SubElement(root, "testsuite", name=suite)
            properties = ElementTree.SubElement(suites[suite], "properties")
            about = [("implementation", verdict.checked), ("verdict", report.summary)]
            for key, value in about + [("note", note) for note in report.notes]:
                ElementTree.SubElement(properties, "property", name=key, value=printable(value))
        element = ElementTree.SubElement(suites[suite], "testcase", classname=suite, name=printable(name))
        if tag:
            ElementTree.SubElement(element, tag, message=printable(message)).text = printable(text)

    for result in report.results:
        case = verdict.cases[result.case] if result.case else None
        message = sentence(case) if case and result.status == "failed" else f"{result.status}: {result.note}"
        text = "\n".join([*story_lines(case), f"Case: {result.case}"] if case else [result.says, result.note])
        test(f"{result.suite}.{result.profile}", result.invariant, _tag(result), message, text)
    for fault in report.faults:
        log = verdict.cases[fault.case].stderr if fault.case else ""
        test(f"{fault.suite}.{fault.profile}", f"adapter in {fault.scenario}", "error", fault.message, log)
    for problem in verdict.stale + verdict.unchecked:
        test("run", problem, "failure", problem)
    if report.exit_code and root.find(".//failure") is None and root.find(".//error") is None:
        test("run", "verdict", "error", report.summary)
    for element in (root, *suites.values()):
        for count, tag in {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}.items():
            element.set(count, str(len(element.findall(f".//{tag}"))))
    # The schema of Jenkins's xUnit plugin allows this count only on a suite.
    del root.attrib["skipped"]
    ElementTree.indent(root)
    xml: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return xml


def _tag(result: Result) -> str:
    if result.waived or result.status in ("unsupported", "known-failure"):
        return "skipped"
    return {"passed": "", "failed": "failure"}.get(result.status, "error")
