"""The database backend for the data folder."""
