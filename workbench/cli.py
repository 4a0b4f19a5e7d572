"""The `workbench` command."""

import os
import sys

USAGE = """\
usage: workbench COMMAND [OPTIONS]

  serve            start the web server and the workers
  import_lexicon   read Wiktionary dumps or word lists into a lexicon
  export_lexicon   write a lexicon as a table, JSONL or TEI Lex-0
  import_dictionary
                   read UniMorph, tables or kaikki files into a tag dictionary
  import_corpus    read treebanks into a project and find its lexicon's entries
  export_corpus    write a project's corpora with their labels
  import_languages read word orders and families from WALS's table
  find_verbs       find the verbs by which training sentences are reordered
  train            train a tagger on a project's labels
  evaluate         score the active model
  tag              tag a file with the active model
  experiment       compare taggers as a paper did, and write its tables
  simulate         count the actions that labelling a project's gold would take
  backup           write everything to one file, while people work
  restore          fill an empty installation from a backup
  reset_password   make a one-time link that sets someone's password
  worker, beat     run jobs, or the scheduler, for a server started with --no-workers
  health           check the database, broker, storage and workers

`workbench COMMAND --help` gives a command's options, and `workbench help` lists Django's own too.
Data is kept in the folder that WORKBENCH_HOME names, or in your user data folder.
"""


def main() -> None:
    if sys.argv[1:] in ([], ["--help"], ["-h"]):
        print(USAGE, end="")
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "workbench.settings"
    from django.core.management import execute_from_command_line

    execute_from_command_line(["workbench", *sys.argv[1:]])
