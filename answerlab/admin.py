from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest
from unfold import forms
from unfold.admin import ModelAdmin

from answerlab.researchers import enrol
from jobs.access import is_researcher

admin.site.index_template = "answerlab/home.html"
admin.site.index_title = "Home"
# By default any staff account gets the home page and the search, even once it has left the group.
admin.site.has_permission = lambda request: is_researcher(request.user)  # type: ignore[method-assign]
admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin, ModelAdmin):
    form = forms.UserChangeForm
    add_form = forms.UserCreationForm
    change_password_form = forms.AdminPasswordChangeForm

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not change:  # Validators have links, not accounts, so every new account is a researcher's.
            enrol(form.instance)
