"""Builds a node as Lark finishes each rule of the grammar.

A rule's function receives its span, then its parts without keywords and punctuation. A rule that is named after a node
needs no function of its own: its parts fill the node's fields in order. The tables here and in the modules beside this
one hold the other rules. The parts are as the grammar gives them, so they are typed loosely.
"""

import re
from collections.abc import Callable
from typing import Any

from lark.grammar import Rule

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.builder import callbacks, expressions, phrases, playbooks, statements, tables
from movebook.grammar.builder.leaves import LEAVES, Build, ParseExpression, keywords, node, read_prose
from movebook.grammar.diagnostic import Span
from movebook.grammar.lexer import Token

__all__ = ["LEAVES", "NODES", "Builder"]

_KEYWORD_RULES = """heading vocabulary_word titled sort amendable_move amendable_roll amendable_sheet amendable_list
    amendable_words timing watched crossing direction or_word and_word not_word comparer sign times reserved you
    none_label above_or_below amendable_playbook amendable_ability gained_or_lost which_playbook gain_or_lose""".split()  # noqa: SIM905
_ONE_PART = """line for_kind again initial condition to_name selector without as_sheet to_sheet as_name from by
    filter integer for_each_other while among""".split()  # noqa: SIM905

NODES: dict[str, Build] = {
    re.sub(r"\B(?=[A-Z])", "_", name).lower(): node(shape)
    for name, shape in (vars(n) | vars(d)).items()
    if hasattr(shape, "_fields")
}
# These make no node, so they are spared the working out of a span. Each is given its parts as one sequence.
_PLAIN_RULES: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(["names", "parameters", "word_line", "selectors", "with", "viewers", "values", "targets"], tuple),
    **dict.fromkeys(["optional", "any_of", "or_new", "starting"], lambda parts: True),
    **dict.fromkeys(["by_default", "default", "lasting", "only", "new", "together"], lambda parts: True),
}
# These are given their children just as the parser has them.
_RAW_RULES: dict[str, callbacks.Callback] = {
    **dict.fromkeys(_KEYWORD_RULES, keywords),
    **dict.fromkeys(["body", "indented"], statements.block),
}
_RULES: dict[str, Build] = {
    **statements.RULES,
    **expressions.RULES,
    **phrases.RULES,
    **playbooks.RULES,
    **tables.RULES,
}


class Builder:
    def __init__(self, parse: ParseExpression) -> None:
        self._parse = parse
        self._rules: dict[str, Build] = {
            **NODES,
            **_RULES,
            "say": lambda span, text: n.Say(span, (self._prose(text),)),
            "when": lambda span, text: self._prose(text),
            "replace_when": lambda span, text: d.Replace(span, self._prose(text)),
            "option": self._option,
            "ranged_row": lambda span, *parts: n.Row(span, parts[:-2], (self._prose(parts[-2]),), parts[-1] or ()),
            "ask": self._ask,
            "ask_prompt_first": lambda span, asked, type, prompt, usual: self._ask(span, asked, type, usual, prompt),
        }

    def callback(self, rule: Rule) -> callbacks.Callback | None:
        """What builds this form of a rule from its children. With None, its one child stays as it is."""
        name = rule.alias or rule.options.template_source or rule.origin.name
        if name in _ONE_PART or (rule.options.expand1 and not rule.alias and len(rule.expansion) == 1):
            return callbacks.only_part(rule)
        if callbacks.is_run(name):
            return callbacks.run(rule)
        if name in _RAW_RULES:
            return _RAW_RULES[name]
        if name in _PLAIN_RULES:
            return callbacks.without_span(rule, _PLAIN_RULES[name])
        return callbacks.with_span(rule, self._rules[name])

    def _prose(self, token: Token) -> n.Prose:
        return read_prose(token.text, token.span, self._parse)

    def _option(self, span: Span, marks: dict[str, Any] | None, text: Token, body: n.Block | None) -> n.Option:
        if text.text.startswith("[["):
            text = text._replace(text=text.text[1:], span=text.span._replace(column=text.span.column + 1))
        return n.Option(span, self._prose(text), body or (), **(marks or {}))

    def _ask(self, span: Span, asked: Any, type: Any, fallback: Any, prompt: n.Literal | None) -> n.Ask:
        prose = None
        if prompt:
            inside = prompt.span._replace(column=prompt.span.column + 1, end=prompt.span.end - 1)
            prose = read_prose(str(prompt.value), inside, self._parse)
        (name, who), (usual, unasked) = asked, fallback or (None, None)
        return n.Ask(span, name, who, type, usual, unasked, prose)
