"""Follows listings that are small programs: with classes, objects that change, branches and `with` blocks.

A library asks for this with its `listing_type`. The interpreter is built up in layers: `expressions`, then
`statements`, then `flow`, and last the library's own.
"""
