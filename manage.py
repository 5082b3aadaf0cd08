#!/usr/bin/env python
"""Ratingdesk's commands. `python manage.py help` lists them."""

from federation.command import main

if __name__ == "__main__":
    main()
