from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate, pre_migrate


class AnswerLabConfig(AppConfig):
    name = "answerlab"
    verbose_name = "AnswerLab"

    def ready(self) -> None:
        from answerlab.backup.upgrading import copy_before_migrating
        from answerlab.researchers import sync_group

        pre_migrate.connect(copy_before_migrating, sender=self)
        # Apps get this signal in their order of installation. By auth's turn, ours have their permissions.
        post_migrate.connect(sync_group, sender=apps.get_app_config("auth"))
