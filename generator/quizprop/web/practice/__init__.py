"""The site where a student drills. It reads the bank and the progress file, and nothing else."""
