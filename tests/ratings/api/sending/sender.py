"""A game site as a process: `sender.py ADDRESS TOKEN` sends the steps on its standard input.

It prints each step once that is acknowledged, and ends when the site is gone.
"""

import json
import sys
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

address, token = sys.argv[1:]
fetch = build_opener(ProxyHandler({})).open
headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

for step in json.load(sys.stdin):
    if "withdraw" in step:
        request = Request(f"{address}/{quote(step['withdraw'], safe='')}", None, headers)
        request.method = "DELETE"
    else:
        request = Request(address, json.dumps(step).encode(), headers)
    try:
        fetch(request).read()
    except HTTPError as refusal:
        sys.exit(f"{refusal.code} {refusal.read()} for {step}")
    except (OSError, HTTPException):
        break
    print(json.dumps(step), flush=True)
