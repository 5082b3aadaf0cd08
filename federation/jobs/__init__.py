"""Long work from the browser. The worker calls the very view that a web thread would have."""
