"""The pages of directors, officers and admins."""
