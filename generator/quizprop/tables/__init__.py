"""Reading and writing spreadsheets, for rosters, responses and marks alike."""
