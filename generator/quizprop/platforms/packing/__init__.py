"""Each student's paper or feedback, ready to deliver through Moodle or by mail. Nothing here sends anything."""
