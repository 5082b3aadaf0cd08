"""Files as bytes, to and from plain records. No Django."""
