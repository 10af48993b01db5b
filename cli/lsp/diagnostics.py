"""The linter's findings, sorted by the file that each belongs to."""

from lsprotocol import types

from movebook.cli.lsp.workspace import Workspace
from movebook.grammar.diagnostic import Diagnostic, in_reading_order

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def diagnostics(workspace: Workspace) -> dict[str, list[types.Diagnostic]]:
    """By URI, for every open file and for each file of its ruleset and bases that has a finding."""
    by_uri: dict[str, list[types.Diagnostic]] = {uri: [] for uri in workspace.documents}
    found = (each for document in workspace.documents.values() for each in workspace.check(document).findings)
    for finding in in_reading_order(found):
        if finding.span:
            place = workspace.location(finding.span)
            by_uri.setdefault(place.uri, []).append(_diagnostic(workspace, finding, place.range))
    return by_uri


def _diagnostic(workspace: Workspace, finding: Diagnostic, range: types.Range) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(workspace.location(other.span), other.message)
        for other in finding.related
        if other.span
    ]
    return types.Diagnostic(
        range=range,
        message=f"{finding.message}\n{finding.help}".rstrip(),
        severity=_SEVERITIES[finding.severity],
        code=finding.code,
        source="movebook",
        related_information=related or None,
    )
