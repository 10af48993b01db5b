"""From the lobby to a seat, in a game that the client has never heard of."""

from playwright.sync_api import expect

from movebook import Table
from support.browser import HOST, PHONE

HOMEBREW = """
ruleset "Larder"

sheet mouse:
  quiet: number -1..3
  tricks: many text
  at creation:
    ask knack: number 1..2 "How quiet are you?"
    set quiet to knack
    ask known: many text "Which tricks do you know?"
    set tricks to known

move "Creep Past the Cat":
  when you cross the kitchen floor
  roll 2d6 + quiet
  on 7+: > You reach the <b>larder</b>.
  on 6-: > The <b>cat</b> wakes.
"""
MARKUP = "<img src=x onerror=alert(1)>"


def test_from_the_lobby_to_a_first_roll(serve, write, audit):
    write(HOMEBREW, "larder.rules")
    evening = serve()
    gm = evening.gm
    expect(gm.button("Larder")).to_be_visible()
    audit(gm)
    gm.tap("Larder")
    gm.dialog.get_by_role("textbox").fill("friday")
    gm.tap("Start", "Invite players")
    expect(gm.page.get_by_role("img", name="QR code")).to_be_visible()
    audit(gm)
    gm.tap("Copy the link")
    expect(gm.page.get_by_text("Copied.")).to_be_visible()

    pip = evening.open(evening.server.by_name(gm.page.locator(".address").text_content()), **PHONE)
    assert not pip.page.evaluate("isSecureContext")
    pip.page.get_by_label("Their name").fill("Pip <i>")
    audit(pip)
    pip.tap("Begin")
    pip.answer("1")
    pip.tap("Back")
    pip.answer("2")
    pip.page.reload()
    pip.page.get_by_role("textbox").fill(f"hide, {MARKUP}")
    audit(pip)
    pip.answer()
    expect(pip.main).to_contain_text(MARKUP)
    assert evening.saved("Pip <i>") == {"quiet": 2, "tricks": ["hide", MARKUP]}

    # Two taps, each of them doubled.
    pip.button("Quiet").dblclick()
    expect(pip.dialog).to_contain_text("You reach the <b>larder</b>.")
    pip.button("Roll").dblclick()
    expect(gm.log).to_contain_text("Pip <i> Creep Past the Cat")
    expect(gm.log).to_contain_text("</b>")
    expect(pip.dialog).to_be_hidden()
    assert [step.title for step in evening.steps()].count("Creep Past the Cat") == 1
    assert pip.page.locator("img").count() == gm.page.locator("img").count() == 0


def test_a_seat_is_kept_until_it_is_freed(serve):
    evening = serve("blades-in-the-dark")
    gm, vex = evening.gm, evening.phone("Vex")
    assert "token" not in vex.page.url + gm.page.url

    for link in (evening.server.join_link, evening.server.join_link.partition("#")[0]):
        tab = vex.context.new_page()
        tab.goto(link)
        expect(tab.get_by_role("heading", name="Vex")).to_be_visible()
        tab.close()

    other = evening.phone()
    expect(other.button("Vex")).to_contain_text("Taken")
    gm.go("Players")
    gm.tap("Free the seat of Vex")
    expect(vex.page.get_by_role("heading", name="Who are you playing?")).to_be_visible()
    expect(other.button("Vex")).not_to_contain_text("Taken")
    other.tap("Vex", "About this table", "Give up my seat")
    expect(other.button("Vex")).not_to_contain_text("Taken")

    gm.tap("Make a new link")
    expect(gm.page.get_by_text("The old link no longer works")).to_be_visible()
    for link in (evening.server.join_link, f"http://{HOST}:{evening.server.port}/"):
        expect(evening.open(link, **PHONE).page.get_by_role("heading")).to_have_text("You need a link to join")


def test_the_page_is_small(serve):
    evening, fetched = serve("bare-2d6", example=False), []

    def listen(page):
        page.on("response", lambda response: fetched.append(response))

    phone = evening.open(evening.server.join_link, listen, **PHONE)
    expect(phone.button("Begin")).to_be_visible()
    size = sum(int(each.headers["content-length"]) for each in fetched)
    assert 10_000 < size < 100_000


def test_a_phone_has_a_seat_at_each_table(serve):
    for name, rules in (("one.yaml", "blades-in-the-dark"), ("two.yaml", "city-of-mist")):
        Table.create(name, rules, example=True)
    evening = serve()
    gm, phone = evening.gm, evening.open("about:blank", **PHONE)

    def scan(table):
        gm.tap(table)
        gm.go("Players")
        phone.page.goto(evening.server.by_name(gm.page.locator(".address").text_content()))

    for table, character in (("One", "Vex"), ("Two", "Ida")):
        scan(table)
        phone.tap(character)
        expect(phone.main.get_by_role("heading", name=character)).to_be_visible()
        gm.go("Board")
        gm.tap("Other tables")
        expect(phone.page.get_by_role("heading", name="Your table is not open")).to_be_visible()
    scan("One")
    expect(phone.main.get_by_role("heading", name="Vex")).to_be_visible()
