"""The reads behind the public pages, the API and the exports."""
