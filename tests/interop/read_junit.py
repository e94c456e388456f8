"""Prints, as JSON, what junitparser makes of the report named by the first argument."""

import json
import sys

from junitparser import JUnitXml


def totals(report: JUnitXml) -> dict[str, int]:
    return {name: getattr(report, name) for name in ("tests", "failures", "errors", "skipped")}


def read(path: str) -> dict[str, object]:
    report = JUnitXml.fromfile(path)
    stated = totals(report)
    report.update_statistics()
    return {
        "stated": stated,
        "counted": totals(report),
        "properties": {it.name: it.value for it in next(iter(report)).properties()},
        "others": {
            f"{case.classname}:{case.name}": [type(it).__name__, it.type, it.message, case.system_out]
            for suite in report
            for case in suite
            for it in case.result
        },
    }


print(json.dumps(read(sys.argv[1])))
