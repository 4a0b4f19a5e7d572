from workbench.core.jobs.kinds import KINDS, Kind

KINDS["import_languages"] = Kind(
    "annotation.languages.service.import_wals",
    queue="imports",
    summary="Imported {languages:,} languages, and left {kept:,} as they were shipped or edited. "
    "Skipped {skipped:,} rows that have no ISO code or repeat one.",
    then=("languages", "See the languages"),
)
