"""The gradebook of a term: from each sitting's summary to totals, tables and a page."""
