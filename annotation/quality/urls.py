from django.urls import path

from annotation.quality import api
from annotation.quality.views import agreement, consistency, dashboard, history, reports

project_pages = [
    path("progress/", dashboard.dashboard, name="progress"),
    path("progress/agreement/", agreement.agreement, name="agreement"),
    path(
        "progress/agreement/update/", reports.update, {"kind": "agreement"}, name="update_agreement"
    ),
    path("progress/agreement/disputes/", agreement.disputes_of_pair, name="disputes_of_pair"),
    path("progress/consistency/", consistency.consistency, name="consistency"),
    path(
        "progress/consistency/update/",
        reports.update,
        {"kind": "consistency"},
        name="update_consistency",
    ),
    path("progress/consistency/open/", consistency.open_findings, name="open_findings"),
    path("progress/history/", history.action_list, name="history"),
    path("progress/history/<int:pk>/", history.action_detail, name="action"),
    path("progress/history/<int:pk>/reverse/", history.reverse_action, name="reverse_action"),
    path("progress/history/<int:pk>/open/", history.open_action, name="open_action"),
]

api_routes: dict[str, type] = {
    "progress": api.ProgressViewSet,
    "agreement": api.AgreementViewSet,
    "consistency": api.ConsistencyViewSet,
    "selections": api.SelectionViewSet,
    "history": api.HistoryViewSet,
}
