"""Accounts: roles, signing in, password links, two-factor, tokens, throttling and first set-up."""
