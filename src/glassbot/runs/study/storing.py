"""The files that sum up a study."""

from glassbot.core.progress import Progress
from glassbot.runs.folder import Folder
from glassbot.runs.result import REPORT
from glassbot.runs.study.plan import Plan
from glassbot.runs.study.result import Study
from glassbot.runs.study.summary import COLUMNS, SUMMARY, summarize
from glassbot.runs.study.tables import CURVES, RUNS, write_tables
from glassbot.runs.tables import as_json, csv_lines

PLAN = "study.toml"
RESULT = "study.json"


def write_results(
    plan: Plan, folder: Folder, failures: dict[str, str], progress: Progress
) -> Study:
    table = write_tables(plan, folder, failures, progress)
    study = Study(plan, table, summarize(plan, table, progress), folder.path)
    folder.write(SUMMARY, csv_lines(COLUMNS, study.summary))
    # It marks a folder as complete.
    folder.write(RESULT, as_json(study.to_dict()))
    return study


def remove_results(folder: Folder) -> None:
    """Before the plan changes, so that no table stands beside a plan that it is not of."""
    for name in (RESULT, REPORT, SUMMARY, CURVES, RUNS):
        folder.remove(name)
