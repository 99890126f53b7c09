"""The marking desk: paper scripts in, by keyboard."""
