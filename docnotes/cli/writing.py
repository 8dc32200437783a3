"""What `renumber` and `convert` share: where the results go, and how they are reported."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from docnotes.api.jobs import Context, Job, add_map, jobs_into_folder, refuse_bad_map, run_together
from docnotes.cli.streams import complain, emit, warn
from docnotes.errors import DocnotesError, OptionError
from docnotes.package.saving import Saving, same_file
from docnotes.reports.changes import Outcome, changes_json, changes_text
from docnotes.results import Changes
from docnotes.writer.options import Options


def write(
    files: Sequence[str],
    *,
    output: str | None,
    in_place: bool,
    form: str,
    map_file: str | None,
    config: str | None,
    limit_factor: int,
    chain: bool = False,
    since: str | None = None,
    **given: Any,
) -> int:
    options = Options(**given, with_map=bool(map_file or chain or form == "json"))
    options = options.validated(since is not None, chain)
    if in_place + (output is not None) > 1 or not (in_place or output or options.dry_run):
        raise OptionError("choose one of -o OUT, --in-place and --dry-run")
    if since not in (None, "tracked") and len(files) > 1:
        raise OptionError("--since OLD compares one file with its older version")
    jobs, folder = _jobs(files, output, in_place)
    jobs = [job._replace(source=file, since=since) for job, file in zip(jobs, files, strict=True)]
    context = Context(options, config, limit_factor)
    if chain or len(jobs) == 1:
        results = run_together(jobs, context, chain=chain, folder=folder, map_file=map_file)
        outcomes = [_outcome(*pair, options) for pair in zip(jobs, results, strict=True)]
    else:
        outcomes = _one_by_one(jobs, context, folder, map_file)
    for outcome in outcomes:
        if outcome.error is not None:
            complain(outcome.error)
        elif form == "text":
            emit(changes_text(outcome, options.dry_run, chain))
        for warning in outcome.changes.warnings:
            warn(outcome.file, warning)
    if form == "json":
        emit(changes_json(outcomes))
    return 2 if any(outcome.error is not None for outcome in outcomes) else 0


def _jobs(
    files: Sequence[str], output: str | None, in_place: bool
) -> tuple[list[Job], Path | None]:
    sources = [Path(file) for file in files]
    if output is None:
        if len({os.path.realpath(file) for file in files}) < len(files):
            raise OptionError("one file is named twice")
        return [Job(file, file if in_place else None) for file in files], None
    folder = None
    if len(files) > 1 or output.endswith(("/", os.sep)) or os.path.isdir(output):  # noqa: PTH112
        folder = Path(output)
    jobs = [Job(files[0], output)] if folder is None else jobs_into_folder(sources, folder)
    for job in jobs:
        if any(same_file(Path(str(job.output)), source) for source in sources):
            raise OptionError(f"{job.output}: is the input; to replace it, use --in-place")
    return jobs, folder


def _one_by_one(
    jobs: Sequence[Job], context: Context, folder: Path | None, map_file: str | None
) -> list[Outcome]:
    refuse_bad_map(map_file, jobs)
    outcomes = []
    for job in jobs:
        try:
            (changes,) = run_together([job], context, folder=folder)
            outcomes.append(_outcome(job, changes, context.options))
        except DocnotesError as error:
            outcomes.append(Outcome(str(job.source), None, Changes(), str(error)))
    if map_file is not None:
        with Saving() as saving:
            add_map(saving, map_file, jobs, [outcome.changes for outcome in outcomes])
    return outcomes


def _outcome(job: Job, changes: Changes, options: Options) -> Outcome:
    return Outcome(str(job.source), None if options.dry_run else str(job.output), changes)
