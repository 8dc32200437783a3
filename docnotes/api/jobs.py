"""Revising files and saving them, one by one or all together."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from docnotes.api.inspecting import Config, load
from docnotes.errors import OptionError, RefusedError
from docnotes.model import LARGEST_ID, Kind
from docnotes.numbering.analysis import Analysis
from docnotes.package.limits import scaled_limits
from docnotes.package.opening import Source, is_document, open_package, open_stored, path_of
from docnotes.package.saving import Output, Saving, same_file
from docnotes.package.stored import WORD_SUFFIXES
from docnotes.results import Changes
from docnotes.settings import load_settings
from docnotes.writer.options import Options
from docnotes.writer.planning.plan import Plan
from docnotes.writer.revision import revise

MAP_SUFFIXES = (".csv", ".json")


class Job(NamedTuple):
    source: Source
    output: Output | None
    since: Source | None = None


class Context(NamedTuple):
    options: Options
    config: Config = None
    limit_factor: int = 1


def run_together(
    jobs: Sequence[Job],
    context: Context,
    *,
    chain: bool = False,
    folder: Path | None = None,
    map_file: Config = None,
) -> list[Changes]:
    """Nothing is written unless every job succeeds."""
    options = context.options.validated(any(job.since is not None for job in jobs), chain)
    refuse_bad_map(map_file, jobs)
    results = []
    starts: dict[Kind, int] = {}
    with Saving() as saving:
        if folder is not None and not options.dry_run:
            saving.make_folder(folder)
        for position, job in enumerate(jobs):
            chained = context._replace(options=replace(options, chained_starts=dict(starts)))
            plan = _run(job, chained, saving)
            results.append(plan.changes)
            if chain and position + 1 < len(jobs):
                starts.update(_next_starts(plan))
        if map_file is not None:
            add_map(saving, map_file, jobs, results)
    return results


def jobs_into_folder(sources: Sequence[Path], folder: Path) -> list[Job]:
    names: dict[str, Path] = {}
    for source in sources:
        # Compared without case, since the folder may be on Windows or macOS.
        earlier = names.setdefault(source.name.casefold(), source)
        if earlier is not source:
            raise OptionError(f"{source}: has the same name as {earlier}, so one would be lost")
    return [Job(source, folder / source.name) for source in sources]


def refuse_bad_map(map_file: Config, jobs: Sequence[Job]) -> None:
    if map_file is None:
        return
    path = Path(map_file)
    if path.suffix.lower() not in MAP_SUFFIXES:
        raise OptionError(f"{path}: the name of the map must end in .csv or .json")
    if any(same_file(path, other) for job in jobs for item in job if (other := path_of(item))):
        raise OptionError(f"{path}: the map would overwrite a document")


def add_map(
    saving: Saving,
    map_file: "str | os.PathLike[str]",
    jobs: Sequence[Job],
    results: Sequence[Changes],
) -> None:
    from docnotes.reports.maps import render_map

    names = [str(path_of(job.source) or "") for job in jobs]
    as_json = Path(map_file).suffix.lower() == ".json"
    text = render_map(list(zip(names, results, strict=True)), as_json)
    saving.add(map_file, lambda out: out.write(text.encode("utf-8", "replace")))


def _run(job: Job, context: Context, saving: Saving) -> Plan:
    source_path, output_path = path_of(job.source), path_of(job.output)
    patterns = load_settings(context.config, source_path).patterns
    options = replace(context.options, patterns=patterns)
    since: Analysis | Literal["tracked"] | None = None
    if job.since == "tracked":
        since, options = "tracked", replace(options, track=True)
    elif job.since is not None:
        since = Analysis(load(job.since, context.limit_factor))
    limits = scaled_limits(context.limit_factor)
    if job.output is None and not options.dry_run:
        if not is_document(job.source):
            raise OptionError("give an output; only a python-docx Document is edited in place")
        with open_package(job.source, limits) as live:
            return revise(live, options, since)
    with open_stored(job.source, limits) as package:
        plan = revise(package, options, since)
        in_place = source_path and output_path and same_file(source_path, output_path)
        if job.output is not None and not options.dry_run and (package.changed or not in_place):
            suffix = output_path.suffix if output_path else ""
            if source_path and (warning := _suffix_warning(source_path.suffix, suffix)):
                plan.warn(warning)
            saving.add(job.output, lambda out: package.save(out, suffix), like=source_path)
    return plan


def _suffix_warning(old: str, new: str) -> str | None:
    old, new = old.lower(), new.lower()
    if old != new and old in WORD_SUFFIXES and new in (*WORD_SUFFIXES, ".xml", ".doc"):
        return f"the output is still a {old} file, and Word may refuse it under a {new} name"
    return None


def _next_starts(plan: Plan) -> dict[Kind, int]:
    starts = {}
    name = plan.analysis.manuscript.name
    for kind, number in plan.next_numbers.items():
        if not plan.covers(kind):
            continue
        if number is None:
            raise RefusedError(
                f"{name}: its last {kind} mark is uncertain, so the next file cannot go on from it"
            )
        if number > LARGEST_ID:
            raise RefusedError(f"{name}: the next file's {kind}s would start past {LARGEST_ID}")
        starts[kind] = number
    return starts
