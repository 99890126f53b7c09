"""From submissions to a class's marks: the logs, the teacher's decisions, review and totals."""
