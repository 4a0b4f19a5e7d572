import json

from workbench.core.backups import archive


def contents(path):
    """Each table's rows as mappings, with JSON parsed, and each file's bytes."""

    def value(cell):
        try:
            return json.loads(cell)
        except (TypeError, ValueError):
            return cell

    with archive.opened(path) as (zipped, manifest):
        tables = {
            name: [
                dict(zip(table["columns"], map(value, row), strict=True))
                for line in zipped.read(archive.member(name)).splitlines()
                for row in json.loads(line)
            ]
            for name, table in manifest["tables"].items()
        }
        return tables, {name: zipped.read(archive.FILES + name) for name in manifest["files"]}
