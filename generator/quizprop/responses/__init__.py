"""From files of answers to submissions: tables, forms and worksheets."""
