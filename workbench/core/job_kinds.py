from workbench.core.jobs.kinds import KINDS, Kind

KINDS["backup"] = Kind(
    "workbench.core.backups.stored.back_up",
    queue="imports",
    summary="Backed up {projects:,} projects, {judgments:,} judgments and {files:,} files.",
)
