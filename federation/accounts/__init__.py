"""Accounts: roles, signing in, password links, two-factor sign-in, throttling and first set-up."""
