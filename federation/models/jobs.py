"""Requests that take too long for a web thread, and that the worker answers."""

from django.db import models

from federation.models.accounts import User


class Job(models.Model):
    """A request, and then its answer: a page, or an address to go on to."""

    user = models.ForeignKey(User, models.CASCADE, related_name="jobs")
    title = models.TextField()
    at = models.DateTimeField(auto_now_add=True)

    path = models.TextField()
    query = models.TextField(blank=True)
    form = models.BinaryField(null=True)
    """What was posted, encoded as a query is. A GET has none."""
    language = models.CharField(max_length=10)
    theme = models.CharField(max_length=10, blank=True)
    role = models.PositiveSmallIntegerField()
    """The user's. The answer is not shown to them in another."""

    tries = models.PositiveSmallIntegerField(default=0)
    progress = models.CharField(max_length=20, blank=True)
    """See `jobs/progress.py`."""
    page = models.BinaryField(null=True)
    leads_to = models.TextField(blank=True)
    """In a job that is not finished, this says that its change is stored."""
    messages = models.JSONField(default=list)
    """The level and the text of each that is shown there."""
    finished_at = models.DateTimeField(null=True)
    seen_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["user", "path"], name="one_job_per_page")]

    def get_absolute_url(self) -> str:
        return f"{self.path}?{self.query}" if self.query else self.path


class JobFile(models.Model):
    """A file that came with a job's form."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="files")
    field = models.TextField()
    name = models.TextField()
    content = models.BinaryField()

    class Meta:
        ordering = ["id"]
