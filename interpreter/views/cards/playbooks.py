"""What a card says of how abilities are come by: what a playbook offers, and what each ability needs."""

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.interpreter.model.program import Program
from movebook.interpreter.views.cards.hints import HIDE
from movebook.interpreter.views.cards.index import Index
from movebook.interpreter.views.cards.model import Item, Piece, Text, entry, joined, note, text
from movebook.interpreter.views.cards.phrasing import Phrasing


def is_hidden(index: Index, holder: d.Holder) -> bool:
    """Hiding a playbook hides the abilities that are written in it."""
    playbook = holder.playbook if isinstance(holder, d.Ability) else None
    holders = (holder, playbook and index.book.bundle(playbook.key))
    return any(index.hints.at(each, each) == HIDE for each in holders if each)


def is_for_players(program: Program, ready: d.ReadyMade) -> bool:
    """Whether a copy is something on their own sheets, with nothing hidden. A sheet of its own is the GM's to play."""
    return ready.kind.key in program.entry_kinds and not program.kinds[ready.kind.key].secrets


def offered(words: Phrasing, playbook: d.Bundle) -> list[Item]:
    """A line for its starting abilities, one for those to choose, and one for each group."""
    index = words.index
    by_label: dict[str, list[Text]] = {"Starts with": [], "To choose": []}
    for offer in (line for line in playbook.lines if isinstance(line, d.Ability)):
        ability = index.book.find(d.Ability, offer.name.key)
        if ability is None or is_hidden(index, ability):
            continue
        title = Piece(ability.name.text, "house" if index.added_to(offer.span, playbook.span) else "")
        tests = [] if offer.starting else [each.condition for each in (offer, ability) if each.condition]
        needs = note([text("if ", words.condition(test)) for test in tests])
        label = (
            "Has"
            if isinstance(playbook, d.ReadyMade)
            else "Starts with"
            if offer.starting
            else offer.group or "To choose"
        )
        by_label.setdefault(label, []).append(text(words.ability(ability, title), needs))
    return [entry(f"{label}:", joined(titles), playbook.span) for label, titles in by_label.items() if titles]


def requirement(words: Phrasing, offer: d.Ability, ability: d.Ability) -> list[Item]:
    """What must hold before it is chosen by this line of a playbook."""
    tests = dict.fromkeys(each.condition for each in (offer, ability) if each.condition and not offer.starting)
    told = joined(map(words.condition, tests), ", and if ")
    return [Item("reference", text("Choose it only if ", told, "."), offer.span)] if told else []


def terms(index: Index, definition: d.Definition, words: Phrasing) -> list[Item]:
    """The small print at the head of the card of a playbook, an ability, or a move that belongs to one."""
    holder = index.book.holder(definition.owner) if isinstance(definition, d.Move) else definition
    if not isinstance(holder, d.Holder):
        return []
    remarks: list[Text] = []
    if isinstance(holder, d.Ability) and holder is not definition and not index.holders.only_move(holder):
        remarks.append(text("comes with the ability ", words.ability(holder)))
    elif isinstance(holder, d.Ability):
        offer = index.holders.offers.get(holder.name.key, holder)
        if holder.playbook:
            how = "starts with this" if offer.starting else "may choose this"
            how = "has this" if index.book.find(d.ReadyMade, holder.playbook.key) else how
            remarks.append(text(f"{holder.playbook.text} {how}", f", from {offer.group}" if offer.group else ""))
        if offer.condition and not offer.starting:
            remarks.append(text("choose it only if ", words.condition(offer.condition)))
    if isinstance(definition, d.ReadyMade):
        remarks += [text(words.shown(definition.kind)), *(_value(words, each) for each in definition.bindings)]
    elif holder is definition and words.other_kind:
        remarks.append(text(f"for any {words.shown(words.other_kind)}"))
    return [Item("reference", note(remarks, space=""), definition.span)] if remarks else []


def _value(words: Phrasing, given: n.Binding) -> Text:
    """A yes or a no is said by its field's name."""
    if isinstance(given.value, n.Literal) and isinstance(given.value.value, bool):
        return text("" if given.value.value else "not ", words.shown(given.name))
    return text(words.shown(given.name), " ", words.value(given.value))
