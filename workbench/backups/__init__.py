"""The Backups page and its API, for administrators."""
