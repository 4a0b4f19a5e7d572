from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from workbench.accounts import resets
from workbench.accounts.models import ApiToken, Identity
from workbench.core.errors import UserError
from workbench.core.models import Member, User

admin.site.unregister(Group)


class MemberInline(admin.TabularInline):
    model = Member
    extra = 1
    verbose_name = "project"


class IdentityInline(admin.TabularInline):
    model = Identity
    max_num = 0
    readonly_fields = ["issuer", "subject"]


class TokenInline(admin.TabularInline):
    model = ApiToken
    max_num = 0
    verbose_name = "API token"
    fields = readonly_fields = ("name", "created", "expires", "last_used")


@admin.register(User)
class UserAdmin(BaseUserAdmin):
    """Rights come from project roles, so groups and per-model permissions are left out."""

    fieldsets = [(None, {"fields": ["username", "password", "email", "is_active", "is_superuser"]})]
    list_display = ["username", "email", "is_active", "is_superuser"]
    list_filter = ["is_active", "is_superuser"]
    inlines = [MemberInline, IdentityInline, TokenInline]
    actions = ["make_reset_links"]

    @admin.action(description="Make a password reset link", permissions=["change"])
    def make_reset_links(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponse | None:
        try:
            links = [(user, resets.link(request, user)) for user in users]
        except UserError as error:
            messages.error(request, str(error))
            return None
        return render(request, "accounts/reset_links.html", {"links": links})
