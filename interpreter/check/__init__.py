"""Finds faults in rules that load, without running them.

lint.py runs the lints: those in errors.py whenever rules are loaded, and those in warnings/ only when asked. A lint is
a function from a `Survey` to findings. They share three layers of analysis, each built on the one before:

- outline.py and survey.py: where each thing is in the code, and what guards it;
- numbers.py, pools.py and bounds.py: which numbers an expression can come to;
- logic.py and conditions.py: which conditions can hold together.
"""
