"""Backups of the whole installation, which open on either database and in any later version."""
