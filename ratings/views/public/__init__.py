"""The pages that anyone can open."""
