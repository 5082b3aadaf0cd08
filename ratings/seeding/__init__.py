"""Entry lists: reading pasted names, seeding them, and the files for pairing programs."""
