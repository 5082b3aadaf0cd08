"""The reads behind the public pages and the API."""
