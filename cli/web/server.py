"""Starts the server, says where it is, and stops it."""

import os
import signal
import sys
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from movebook.cli.terminal.output import Line, OutputError, show
from movebook.cli.web.addresses import Addresses, checked_origin, listen
from movebook.cli.web.app import application, assets_in
from movebook.cli.web.host import Computer, link
from movebook.grammar import limits
from movebook.grammar.diagnostic import MovebookError, fault
from movebook.interpreter.hub.hub import Hub
from movebook.interpreter.service.shelf import is_shipped, rules_file_named

DIST = os.path.join(os.path.dirname(os.path.abspath(__file__)), "dist")


def serve(table: str | None, port: int | None, lan: bool, origin: str | None, opens_browser: bool) -> None:
    origin = None if origin is None else checked_origin(origin)
    assets = assets_in(DIST)
    if "index.html" not in assets:
        message = "Movebook was installed without its pages for the browser, which are built with packages from npm."
        help = "Install it again with the internet in reach. In a clone, run `python cli/web/packaging/backend.py`."
        raise fault("missing-extra", message, help=f"{help} Only `serve` and `site` need them.")
    folder, table, rules = _served(table)
    with listen(port, lan) as listener:
        addresses = Addresses(listener.getsockname()[1], lan, origin)
        computer = Computer(addresses)
        hub = Hub(computer, folder or ".", table, rules)
        reopened = "" if table else _reopen(hub)
        config = uvicorn.Config(
            application(hub, computer.call, addresses, assets),
            loop="asyncio", http="h11", ws="wsproto", lifespan="off", log_config=None, log_level="critical",
            proxy_headers=False, server_header=False, timeout_graceful_shutdown=2,
            ws_max_size=4 * limits.MESSAGE_BYTES, ws_per_message_deflate=False,
        )  # fmt: skip
        _announce(hub, addresses, reopened)
        if opens_browser and _has_a_screen():
            threading.Thread(target=webbrowser.open, args=(link(addresses.local, hub.gm_token),), daemon=True).start()
        # The sockets wait this long for Python's lock while the hub is busy.
        sys.setswitchinterval(0.001)
        # Uvicorn stops on either signal, and then raises it again.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        computer.start(hub)
        try:
            with suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([listener])
        finally:
            computer.stop()
    with suppress(OutputError):
        show([Line("Stopped. Everything is saved.")])


def _served(named: str | None) -> tuple[str, str | None, str | None]:
    """The folder, and the table or the rules file in it that was named."""
    if named is None or os.path.isdir(named):
        return named or ".", None, None
    if (rules := rules_file_named(named)) is None:
        return os.path.dirname(named), named, None
    return "." if is_shipped(rules) else os.path.dirname(rules), None, rules


def _reopen(hub: Hub) -> str:
    """Says what became of the table that was open last time, if one was."""
    try:
        hub.reopen()
    except MovebookError as error:
        return f"The table from last time cannot be opened. {error.diagnostics[0].message}"
    return f"{hub.table} is open, as it was last time. To change that, tap Other tables." if hub.table else ""


def _has_a_screen() -> bool:
    """Without one, Python would start a text browser over this terminal."""
    signs = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "WSL_DISTRO_NAME")
    return sys.platform != "linux" or any(map(os.environ.get, signs))


def _announce(hub: Hub, addresses: Addresses, reopened: str) -> None:
    lines = [Line(f"GM's link: {link(addresses.local, hub.gm_token)}", wraps=False)]
    if addresses.note:
        lines.append(Line(addresses.note.replace("this link", "it")))
    elif hub.join_token:
        lines.append(Line(f"Players' link: {link(addresses.public, hub.join_token)}", wraps=False))
    else:
        lines.append(Line("The players' link is on the GM's page, once a table is open."))
    if addresses.public.startswith("http:") and not addresses.note:
        lines.append(Line("Others on this network can read what is sent, so use one that you trust."))
    lines += [Line(reopened)] if reopened else []
    show([*lines, Line("Keep the GM's link to yourself. Leave this window open while you play; Ctrl-C stops it.")])
    sys.stdout.flush()
