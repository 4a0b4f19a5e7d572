"""Who may use each route. A line has the role that reads, the one that writes, and an address.

`{corpus}` and the like are real things, from `world.py`. `-` is a kind of method that it does not have.
Besides a project's roles there are `anyone`, `user` (signed in), `owner` (of the thing; here Bob),
`curates` (any project) and `admin`. Whoever is let in must get 2xx, 302 or 400; a write has no useful body.
"""

SITE = """
user      user      /
user      user      /accounts/
anyone    anyone    /accounts/login/
-         anyone    /accounts/logout/
anyone    anyone    /accounts/setup/used/
anyone    anyone    /accounts/join/{invitation_link}/
-         anyone    /accounts/oidc/
anyone    -         /accounts/oidc/callback/
-         user      /accounts/oidc/disconnect/
user      user      /accounts/password/
anyone    anyone    /accounts/reset/
anyone    anyone    /accounts/reset/MQ/void/
user      user      /accounts/tokens/
-         owner     /accounts/tokens/{token}/revoke/
admin     admin     /backups/
admin     admin     /backups/{backup}/
-         admin     /backups/{backup}/remove/

curates   curates   /admin/
-         -         /admin/login/
-         curates   /admin/logout/
curates   curates   /admin/password_change/
curates   -         /admin/password_change/done/
-         -         /admin/autocomplete/
curates   -         /admin/jsi18n/
curates   curates   /admin/lexicon/
-         -         /admin/r/1/1/
admin     admin     /admin/core/user/
admin     admin     /admin/core/user/add/
admin     admin     /admin/core/user/{account}/change/
admin     admin     /admin/core/user/{account}/delete/
admin     admin     /admin/core/user/{account}/history/
admin     admin     /admin/core/user/{account}/password/
curates   curates   /admin/core/user/{account}/
curator   curator   /admin/lexicon/entry/?lexicon={lexicon}
curator   curator   /admin/lexicon/entry/add/?lexicon={lexicon}
curator   curator   /admin/lexicon/entry/{entry}/change/
-         -         /admin/lexicon/entry/{entry}/delete/
curator   curator   /admin/lexicon/entry/{entry}/history/
curates   curates   /admin/lexicon/entry/{entry}/
curator   curator   /admin/lexicon/change/?lexicon={lexicon}
curates   curates   /admin/lexicon/change/add/
curator   curator   /admin/lexicon/change/{change}/change/
-         -         /admin/lexicon/change/{change}/delete/
curates   curates   /admin/lexicon/change/{change}/history/
curates   curates   /admin/lexicon/change/{change}/

user      -         /api/docs/
user      -         /api/schema/
user      user      /api/projects/
user      -         /api/lexicons/
user      -         /api/account/
-         user      /api/account/email/
-         user      /api/account/password/
-         user      /api/account/identity/
user      user      /api/tokens/
-         owner     /api/tokens/{token}/
admin     admin     /api/users/
admin     admin     /api/users/{account}/
-         admin     /api/users/{account}/reset-link/
-         admin     /api/users/{account}/memberships/
-         admin     /api/users/{account}/identities/
-         admin     /api/users/{account}/tokens/{token}/
admin     admin     /api/backups/
admin     -         /api/backups/job/
admin     admin     /api/backups/{backup}/
-         user      /api/projects/pilot/join/
"""

# Under /projects/{project}/
PAGES = """
annotator curator   .
manager   manager   settings/
manager   manager   team/
-         manager   team/members/{member}/
-         manager   team/invitations/{invitation}/revoke/
annotator annotator jobs/
annotator annotator jobs/{job}/
-         curator   jobs/{job}/cancel/
-         curator   jobs/{job}/retry/

annotator annotator lexicon/
annotator annotator lexicon/entries/{entry}/
annotator curator   lexicon/{entry}/usage/
curator   curator   lexicon/import/
curator   curator   lexicon/import/{lexicon_import}/
curator   curator   lexicon/conflicts/
curator   curator   lexicon/catalogue/
annotator annotator lexicon/coverage/
curator   curator   lexicon/discovery/
-         curator   lexicon/discovery/{candidate}/
curator   curator   lexicon/export/
curator   curator   lexicon/export/{lexicon_export}/
annotator curator   lexicon/dictionaries/
annotator curator   lexicon/dictionaries/{dictionary}/
-         curator   lexicon/dictionaries/{dictionary}/coverage/
-         curator   lexicon/dictionaries/analyses/{analysis}/withdraw/
-         curator   lexicon/dictionaries/parts/{part}/remove/

annotator curator   corpora/
annotator curator   corpora/{corpus}/
-         curator   corpora/{corpus}/remove/
annotator curator   corpora/languages/
-         curator   corpora/languages/{language}/forget/
curator   curator   export/
annotator annotator review/
annotator annotator review/entries/
annotator annotator review/lines/{line}/
-         annotator review/act/
annotator annotator review/counts/
-         annotator review/undo/
annotator annotator review/group/
-         annotator review/entries/{entry}/readings/
annotator annotator read/
annotator annotator read/{sentence}/word/?word=0
-         annotator read/{sentence}/complete/
annotator annotator read/{sentence}/uncertain/
annotator annotator read/{sentence}/like/?position=0
annotator annotator read/{sentence}/same/?start=0&end=1
annotator annotator read/{sentence}/suggested/
annotator curator   read/entity-types/
annotator annotator search/
annotator annotator search/lines/{sentence}-2.3/

annotator annotator progress/
curator   curator   progress/effort/
curator   curator   progress/normalisation/
curator   curator   progress/normalisation/preview/
curator   curator   progress/agreement/
-         curator   progress/agreement/update/
-         curator   progress/agreement/disputes/
curator   curator   progress/consistency/
-         curator   progress/consistency/update/
-         curator   progress/consistency/open/
annotator annotator progress/history/
annotator annotator progress/history/{action}/
-         annotator progress/history/{action}/reverse/
-         curator   progress/history/{action}/open/

annotator curator   models/
annotator annotator models/{version}/
curator   curator   models/{version}/file/
curator   curator   models/{version}/data/
-         curator   models/{version}/activate/
-         curator   models/{version}/train-again/
annotator annotator models/1/suggestions/
-         curator   models/{version}/dev-lines/
curator   curator   models/{version}/scores/dev/
curator   curator   models/{version}/scores/dev/missed/
curator   curator   models/{version}/beside/{rival}/dev/
curator   curator   models/compare/?first={version}&second={rival}
curator   curator   models/schedules/
-         curator   models/schedules/{schedule}/run/
-         curator   models/schedules/{schedule}/remove/
annotator curator   models/experiment/
annotator curator   models/experiment/{experiment}/
annotator annotator models/experiment/{experiment}/report.md
curator   curator   models/word-order/
annotator annotator tag/
annotator annotator tag/file/
curator   curator   tag/file/{tagged}/
"""

# Under /api/projects/{project}/
API = """
annotator manager   .
manager   -         members/
-         manager   members/{member}/
manager   manager   invitations/
-         manager   invitations/{invitation}/
annotator -         jobs/
annotator -         jobs/{job}/
-         curator   jobs/{job}/cancel/
-         curator   jobs/{job}/retry/

annotator -         entries/
annotator -         entries/{entry}/
curator   curator   lexicon-imports/
curator   -         lexicon-imports/{lexicon_import}/
-         curator   lexicon-imports/{lexicon_import}/confirm/
curator   -         conflicts/
-         curator   conflicts/resolve/
-         curator   conflicts/resolve-all/
curator   curator   catalogue/
curator   curator   lexicon-export/?format=tsv
curator   -         lexicon-export/{lexicon_export}/
curator   curator   curation/entries/
curator   curator   curation/entries/{entry}/
-         curator   curation/entries/accept/
-         curator   curation/entries/reject/
-         curator   curation/entries/promote/
-         curator   curation/entries/flexibility/
-         curator   curation/entries/merge/
curator   -         curation/changes/
curator   -         curation/changes/{change}/
curator   -         curation/changes/{change}/differences/
-         curator   curation/changes/{change}/revert/
annotator -         curation/usage/coverage/
annotator -         curation/usage/{entry}/
-         curator   curation/usage/{entry}/relabel/
curator   curator   curation/candidates/
-         curator   curation/candidates/{candidate}/decide/
annotator curator   dictionaries/
annotator -         dictionaries/{dictionary}/
annotator curator   dictionaries/{dictionary}/analyses/
-         curator   dictionaries/{dictionary}/coverage/
-         curator   analyses/{analysis}/
-         curator   dictionary-parts/{part}/

annotator curator   corpora/
annotator curator   corpora/{corpus}/
curator   -         corpora/export/?format=cupt
curator   -         corpora/unjoined/?format=conllu
annotator curator   languages/
annotator curator   languages/en/
-         curator   matching/
annotator -         occurrences/
annotator -         occurrences/screen/
annotator -         review/lines/{occurrence}/
annotator -         review/entries/
-         annotator review/readings/
-         curator   selections/
annotator annotator actions/
-         annotator actions/undo/
annotator -         sentences/
annotator -         sentences/{sentence}/
annotator -         sentences/{sentence}/corrections/?position=0
-         annotator sentences/{sentence}/mwes/
-         annotator sentences/{sentence}/labels/
-         annotator sentences/{sentence}/tags/
-         annotator sentences/{sentence}/bundles/
-         annotator sentences/{sentence}/group/
-         annotator sentences/{sentence}/entities/
-         annotator sentences/{sentence}/accept/
-         annotator sentences/{sentence}/mentions/
-         annotator sentences/{sentence}/complete/
annotator curator   entities/types/
annotator -         entities/mentions/?sentence={sentence}&start=0&end=1
annotator -         entities/next/?sentence={sentence}
annotator -         morphology/word/?sentence={sentence}&position=0
annotator -         morphology/like/?sentence={sentence}&position=0
annotator -         morphology/uncertain/?corpus={corpus}
annotator -         search/hits/?q=bit
-         annotator search/entry/

annotator -         progress/
curator   curator   effort/
curator   curator   normalisation/
curator   -         normalisation/preview/
curator   curator   agreement/
curator   curator   consistency/
annotator -         history/
annotator -         history/{action}/
annotator -         history/{action}/lines/
-         annotator history/{action}/restore/

annotator curator   models/
annotator -         models/{version}/
curator   -         models/{version}/file/
curator   -         models/{version}/data/
-         curator   models/{version}/activate/
-         curator   models/{version}/train-again/
-         curator   models/{version}/evaluate/
-         curator   models/{version}/dev-lines/
curator   -         models/{version}/scores/
curator   curator   models/{version}/errors/?kind=missed
curator   curator   models/{version}/compare/?other={rival}
curator   curator   schedules/
curator   curator   schedules/{schedule}/
-         curator   schedules/{schedule}/run/
annotator curator   experiments/
annotator -         experiments/{experiment}/
annotator -         experiments/{experiment}/file/?name=report.md
curator   curator   verb-searches/
curator   -         verb-searches/{verb_search}/
curator   -         verb-searches/{verb_search}/sentences/?target=SOV
-         annotator tag/
-         annotator tag/file/
curator   -         tag/{tagged}/
"""


def table():
    """Each line, with its whole address."""
    for root, text in (
        ("", SITE),
        ("/projects/{project}/", PAGES),
        ("/api/projects/{project}/", API),
    ):
        for read, write, address in map(str.split, filter(None, text.splitlines())):
            yield read, write, root + address.removeprefix(".")
