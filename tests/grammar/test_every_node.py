"""A new kind of node fails here until the grammar, the builder, `children` and the printer all know it."""

from pathlib import Path
from typing import get_args

import pytest

from movebook.grammar import basics, builder
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.formatter import meaning
from movebook.grammar.lexer import split_declarations
from movebook.grammar.printer import printed

TEXT = Path(__file__).with_name("every_form.rules").read_text(encoding="utf-8")
NODES = {
    shape
    for module in (basics, n, d)
    for shape in vars(module).values()
    if isinstance(shape, type) and issubclass(shape, tuple) and shape.__module__ == module.__name__
}


def is_holder(node):
    return isinstance(node, d.Playbook | d.Ability) or (type(node) is d.Amend and node.sort in ("playbook", "ability"))


@pytest.fixture(scope="module")
def tree(parser):
    return parser.parse(TEXT, "a.rules")


def test_the_sample_has_every_node(tree):
    assert {type(node) for node in n.walk(tree)} == NODES


def test_the_builder_has_a_function_only_for_rules_of_the_grammar(parser):
    """Making the parser fails if one is missing. This finds those that are left over."""
    names = {str(rule.alias or rule.options.template_source or rule.origin.name) for rule in parser._lark.rules}
    built = {*builder.Builder(parser.expression)._rules, *builder._PLAIN_RULES, *builder._ONE_PART}
    built.update(builder._RAW_RULES)
    assert built - names <= builder.NODES.keys()


def test_children_reach_every_line(tree):
    for lines, declaration in zip(split_declarations(TEXT, "a.rules")[0], tree.declarations, strict=True):
        # A rule's cost and a sheet's notes are kept beside its block, and what is private or replaced is wrapped.
        inner = declaration[1] if isinstance(declaration, d.Private | d.Replace) else declaration
        beside = (*getattr(inner, "notes", ()), *filter(None, [getattr(inner, "price", None)]))
        reached = [line for holder in (inner, *beside) for line in n.lines_in(holder)]
        # A paragraph is one node for several lines, and a trigger is no statement.
        prose = [node for node in n.walk(declaration) if isinstance(node, n.Prose)]
        assert {node.span.line for node in (*reached, *prose)} == {line.number for line in lines}


def test_rewrite_edits_lines_at_any_depth(parser):
    def move(line):
        return parser.parse(f'move "A":\n  if a:\n    choose 1:\n      - One.\n        {line}\n  {line}', "a.rules")

    before = move("stop")
    after = n.rewrite(before.declarations, lambda line: [n.Cancel(line.span)] if type(line) is n.Stop else None)
    assert meaning(before._replace(declarations=after)) == meaning(move("cancel"))


@pytest.mark.parametrize("shape", dict.fromkeys([*get_args(d.Definition), *get_args(n.Statement)]))
def test_the_printer_writes_what_reads_back_as_the_same_node(parser, tree, shape):
    is_statement = shape in get_args(n.Statement)
    samples = [node for node in n.walk(tree) if type(node) is shape]
    # What only a playbook or an ability can hold is read back as a part of that.
    held = {id(line) for node in n.walk(tree) if is_holder(node) for line in n.walk(n.children(node))}
    samples = [node for node in samples if is_statement or id(node) not in held]
    assert samples
    knowing = parser.knowing_those_of(split_declarations(TEXT, "a.rules")[0])
    for sample in samples:
        # Blank lines keep two paragraphs apart.
        text = "\n\n".join("  " * line.depth + line.text for line in printed(sample, depth=is_statement))
        holder = 'table "T":\n' if shape is n.Rows else "procedure p:\n"
        (read,) = knowing.parse(holder * is_statement + text, "a.rules").declarations
        again = read.body[0] if is_statement else read.definition if isinstance(read, d.Private) else read
        assert type(again) is shape
        assert [line.text for line in printed(again)] == [line.text for line in printed(sample)]


def test_a_kept_die_with_no_count_is_printed_as_dice(parser):
    (line,) = printed(parser.parse("let a = d20 kh1", "a.rules").declarations[0])
    assert line[1] == "let a = 1d20kh1"
