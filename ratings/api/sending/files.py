"""Sending a pairing program's files, which are submitted to the officers."""

from dataclasses import replace
from typing import Any, Literal

from ninja import File, Form, Router, Schema, UploadedFile
from ninja.errors import ValidationError
from pydantic import ConfigDict, Field

from federation.accounts.tokens import note_use
from federation.database import writing
from federation.models import Token
from federation.names.folding import LONGEST_NAME, tidy
from ratings.api.parameters import Day
from ratings.api.sending import answers
from ratings.api.sending.access import PoolToken, TokenRequest, reading_options, refuse_unknown
from tournaments.checks.findings import Finding, errors_in, from_problem, warnings_in
from tournaments.formats import limits
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.files import read_results, unpack_upload
from tournaments.formats.reading import DateOrder, Options, Source
from tournaments.imports.announced import warn_of_announcements
from tournaments.imports.plan import plan_results
from tournaments.imports.planned import ImportAction, PlannedEvent
from tournaments.imports.store import import_results
from tournaments.models import Revision

router = Router(tags=["Sending results"])


class FileOptions(Schema):
    model_config = ConfigDict(use_attribute_docstrings=True)

    name: str = Field("", max_length=LONGEST_NAME)
    """The tournament's name, where the file lacks it or is to be overruled."""
    date: Day | None = None
    """Likewise its last day."""
    replace: bool = False
    """Whether it replaces what was sent before, if it differs."""
    reason: str = Field("", max_length=1000)
    """Why an approved tournament is corrected. It is public."""
    marks: Literal["keep", "drop"] | None = None
    """Whether forfeits and the like that were marked on the site outlast the correction."""
    separate_games: bool | None = None
    """Whether each game stands alone. Unless it is given, the file's looks decide."""
    league: bool = False
    """Whether games on their own days make one tournament with one table."""
    again: Literal["add", "skip"] | None = None
    """What becomes of separate games without ids or times that equal stored ones."""
    entry_list: str = Field("", max_length=20)
    """The id of the entry list whose files it was played from, or `none` to go by names alone."""
    date_order: DateOrder | None = None
    encoding: str = Field("", max_length=40)
    """Such as cp1250, in place of the detected one."""


_OUTCOMES: dict[ImportAction, Any] = {
    ImportAction.ADD: "added",
    ImportAction.SKIP: "unchanged",
    ImportAction.REPLACE: "corrected",
}


@router.post(
    "/pools/{slug}/tournaments",
    auth=PoolToken(most_bytes=limits.UPLOAD_BYTES, parameters=["dry_run"]),
    response={200: answers.FilesReceipt, **answers.BODY_REFUSALS},
)
def send_files(
    request: TokenRequest,
    slug: str,
    files: File[list[UploadedFile]],
    options: Form[FileOptions],
    dry_run: bool = False,
) -> answers.FilesReceipt:
    """Submit the results in any files that the site reads, of at most 32 MB together.

    A ZIP is unpacked, and an index or a sheet of starting ratings can be among the files.
    They wait for an officer, also when the token is trusted. The same again changes nothing.
    """
    refuse_unknown(request.POST, FileOptions.model_fields, "form")
    refuse_unknown(request.FILES, ["files"], "file")
    token = request.auth
    sent = [Source(tidy(each.name or ""), each.read()) for each in files]
    try:
        sources = unpack_upload(sent)
    except BrokenFile as broken:
        raise ValidationError([_error(from_problem(broken.problem))]) from None
    reading = read_results(sources, _reading_options(token, options))
    with writing():
        plan = plan_results(
            token.pool,
            reading,
            by=token.account,
            replacing=options.replace,
            marks=options.marks or "",
            again=options.again or "",
            lists=options.entry_list,
        )
        warn_of_announcements(plan)
        note_use(token, sum(item.games for item in plan.events))
        errors = errors_in(plan.findings)
        if not errors and not dry_run:
            names, reason = ", ".join(each.name for each in sent), tidy(options.reason)
            import_results(
                plan, files=names, by=token.account, approve=False, submit=True, reason=reason
            )
    if errors:
        raise ValidationError(list(map(_error, errors)))
    return answers.FilesReceipt(
        dry_run=dry_run,
        tournaments=[_receipt(request, item) for item in plan.events],
        new_players=[each.player.name for each in plan.people if each.is_new and plan.incoming],
        warnings=list(map(str, warnings_in(plan.findings))),
        unread_columns=reading.unread_headings,
    )


def _reading_options(token: Token, sent: FileOptions) -> Options:
    return replace(
        reading_options(token),
        name=tidy(sent.name),
        date=sent.date,
        date_order=sent.date_order,
        encoding=tidy(sent.encoding),
        separate_games=sent.separate_games,
        league=sent.league,
    )


def _error(finding: Finding) -> dict[str, Any]:
    """An error at its place in the files, with the option that would settle it."""
    error = answers.error(["file", *filter(None, [finding.place])], finding.text)
    if finding.option in FileOptions.model_fields:
        error["option"] = finding.option
    return error


def _receipt(request: TokenRequest, item: PlannedEvent) -> answers.TournamentReceipt:
    state = answers.state_after(item, approving=False)
    returned = Revision.objects.open().filter(tournament=item.tournament_id)
    return answers.TournamentReceipt(
        name=item.event.name,
        date=item.event.date,
        games=item.games,
        outcome=_OUTCOMES[item.action],
        state=state,
        return_reason=returned.get().return_reason if state == "returned" else None,
        url=answers.page_address(request, item.tournament_id),
    )
