"""Phones that sleep, and servers that stop."""

from playwright.sync_api import expect

from support.browser import LAPTOP, PHONE

# Stands between a page and its sockets. `wire.cut(method)` lets the next such request through, and from then on that
# socket carries nothing and never says that it has closed, as on a phone that has been locked.
WIRE = """
window.wire = { sockets: [], cut(method) { this.method = method; } };
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    wire.sockets.push(this);
    this.addEventListener("message", (event) => this.isDead && event.stopImmediatePropagation());
  }
  send(text) {
    if (this.isDead) return;
    super.send(text);
    if (JSON.parse(text).method === wire.method) [this.isDead, wire.method] = [true, null];
  }
};
"""
A_WHILE_MS = 10_000


def tapped(page):
    page.add_init_script(WIRE)
    page.clock.install()


def test_a_roll_whose_reply_is_lost_is_played_once(serve):
    evening = serve("blades-in-the-dark")
    gm, vex = evening.gm, evening.phone("Vex", before=tapped)
    vex.go("Log")
    vex.page.evaluate("wire.cut('roll')")
    vex.tap("Dice", "d20", "Roll 1d20")
    expect(gm.log.get_by_role("article")).to_have_count(1)
    expect(vex.button("Roll 1d20")).to_be_disabled()

    vex.page.clock.run_for(A_WHILE_MS)
    expect(vex.dialog).to_be_hidden()
    expect(vex.log.get_by_role("article")).to_have_count(1)
    assert len(evening.steps()) == 1


def test_a_phone_that_wakes_finds_its_socket_dead_and_catches_up(serve):
    evening = serve("blades-in-the-dark")
    vex = evening.phone("Vex", before=tapped)
    vex.go("Log")
    vex.page.evaluate("wire.sockets.at(-1).isDead = true")
    evening.gm.tap("Tick Alarm")
    expect(evening.gm.log).to_contain_text("Alarm 0 → 1")
    expect(vex.log).not_to_contain_text("Alarm")

    vex.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    vex.page.clock.run_for(A_WHILE_MS)
    expect(vex.log).to_contain_text("Alarm 0 → 1")


def test_an_open_move_and_taps_outlast_the_server(serve):
    evening = serve("blades-in-the-dark")
    gm, vex = evening.gm, evening.phone("Vex")
    vex.tap("Prowl")
    expect(vex.odds).to_contain_text("Failure 25.0%")

    evening.server.stop()
    expect(vex.dialog).to_contain_text("Reconnecting")
    vex.switch("Push yourself for +1d")
    gm.tap("Tick Vault")
    evening.server.start()

    expect(vex.odds).to_contain_text("Failure 12.5%")
    expect(gm.log).to_contain_text("Vault 0 → 1")
    vex.roll(6, 2, 1)
    expect(vex.tray).to_contain_text("It works.")
    assert (evening.saved("Vex")["stress"], evening.saved("Vault")["filled"]) == (4, 1)


def test_a_table_and_a_seat_come_back_at_a_new_address(serve, audit):
    evening = serve()
    evening.gm.tap("Plain 2d6")
    evening.gm.dialog.get_by_role("textbox").fill("friday")
    evening.gm.tap("Start", "Invite players")
    link = evening.gm.page.locator(".address").text_content()
    old = evening.open(evening.server.by_name(link), tapped, **PHONE)
    old.page.get_by_label("Their name").fill("Pip")
    old.tap("Begin")
    expect(old.main.get_by_role("heading", name="Pip")).to_be_visible()

    evening.server.stop()
    expect(old.main).to_contain_text("Reconnecting")
    old.page.clock.run_for(2 * A_WHILE_MS)
    expect(old.main).to_contain_text("code again and tap your name")

    # To a browser, another port is as new an address as another host.
    evening.server.port = 0
    evening.server.start()
    gm = evening.open(evening.server.gm_link, **LAPTOP)
    old.page.goto(evening.server.join_link)
    old.tap("Pip", "Ask the")
    expect(old.page.get_by_role("heading", name="Waiting for the")).to_be_visible()
    audit(old)
    gm.tap("Yes, let them in")
    expect(old.main.get_by_role("heading", name="Pip")).to_be_visible()
    old.page.reload()
    expect(old.main.get_by_role("heading", name="Pip")).to_be_visible()
    gm.tap("Other tables")
    expect(gm.button("Friday")).to_be_visible()
