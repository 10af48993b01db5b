"""Resolves every name and type in a book, giving the checked code that runs.

Parameters have no declared types, and a bare name may be a field of whichever sheet is acting. So a procedure, roll
or top-level value is checked once for each acting kind and list of argument types that reaches it, when it is first
met. Rules see the names of the unit that they are around and of the move that they are `in`, so they come last.

scope.py holds the state, units.py is the way in, and each other module checks one family of nodes.

A fault is reported and gives the type `any`, which fits everywhere: one mistake makes one finding.
"""
