"""Marking one question against its key, with follow-through and named mistakes.

marks.py           `mark_question`: tries the key, then follow-through, then the declared mistakes
typed_answers.py   what the student typed, read once for all three
follow_through.py  marks a part on the student's own earlier answers, with help from:
  candidates.py      the values that one earlier answer may stand for, and their combinations
  rounded.py         the digits that a rounded answer hides
  trivial.py         the errors that leave no work to do, and so earn nothing later
"""
