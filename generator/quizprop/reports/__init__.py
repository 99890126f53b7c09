"""What marks become: statistics, the class report, and feedback."""
