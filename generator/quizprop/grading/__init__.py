"""From responses to marks: the records, the teacher's decisions, statistics and feedback."""
