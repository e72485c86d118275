import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Passage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("hash", models.CharField(max_length=32, unique=True)),
                ("title", models.TextField(blank=True)),
                ("text", models.TextField()),
                (
                    "links",
                    models.JSONField(
                        blank=True, default=list, help_text="The titles of the passages that it links to."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True)),
                ("kind", models.CharField(max_length=30)),
                ("folder", models.TextField(help_text="Relative to the home, so that the home can move.")),
                ("base", models.TextField(blank=True, help_text="The model that it started from.")),
                ("details", models.JSONField(blank=True, default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "job",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="checkpoints",
                        to="jobs.job",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="corpus.checkpoint",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(blank=True)),
                (
                    "references",
                    models.JSONField(default=list, help_text='A list of {"text": ..., "offset": ... or null}.'),
                ),
                ("source_id", models.TextField(blank=True, help_text="Its id in the file that it came from.")),
                ("extra", models.JSONField(blank=True, default=dict)),
                (
                    "original",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="expansions",
                        to="corpus.question",
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="questions",
                        to="corpus.passage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Dataset",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                (
                    "published",
                    models.BooleanField(default=False, help_text="Hidden until its job has written all of it."),
                ),
                ("generator", models.CharField(blank=True, max_length=50)),
                ("settings", models.JSONField(blank=True, default=dict, help_text="How it was loaded or generated.")),
                (
                    "summary",
                    models.JSONField(blank=True, default=dict, help_text="What was skipped or dropped on the way."),
                ),
                ("credit", models.TextField(blank=True)),
                ("passage_count", models.PositiveIntegerField(default=0)),
                ("question_count", models.PositiveIntegerField(default=0)),
                ("sample_count", models.PositiveIntegerField(default=0)),
                ("correct_count", models.PositiveIntegerField(default=0)),
                ("incorrect_count", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "job",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="dataset",
                        to="jobs.job",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="corpus.dataset",
                    ),
                ),
                ("passages", models.ManyToManyField(blank=True, related_name="datasets", to="corpus.passage")),
                ("questions", models.ManyToManyField(blank=True, related_name="datasets", to="corpus.question")),
            ],
        ),
        migrations.CreateModel(
            name="Sample",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("candidate", models.TextField(blank=True)),
                (
                    "label",
                    models.CharField(
                        blank=True,
                        choices=[("correct", "Correct"), ("incorrect", "Incorrect")],
                        help_text="What its source claims.",
                        max_length=10,
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[("imported", "Imported"), ("generated", "Generated")],
                        default="imported",
                        max_length=10,
                    ),
                ),
                ("method", models.CharField(blank=True, help_text="How it was generated.", max_length=100)),
                (
                    "score",
                    models.FloatField(
                        blank=True, help_text="Screening's confidence in the label, from 0 to 1.", null=True
                    ),
                ),
                (
                    "reference_words",
                    models.PositiveIntegerField(default=0, help_text="The length of its reference answer."),
                ),
                (
                    "split",
                    models.CharField(
                        blank=True,
                        choices=[("train", "Train"), ("validation", "Validation"), ("test", "Test")],
                        help_text="The side that its source gave it.",
                        max_length=10,
                    ),
                ),
                (
                    "extra",
                    models.JSONField(blank=True, default=dict, help_text="Other columns. Validators never see them."),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="samples",
                        to="corpus.dataset",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="samples", to="corpus.question"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="dataset",
            constraint=models.UniqueConstraint(
                condition=models.Q(("published", True)), fields=("name",), name="one_dataset_a_name"
            ),
        ),
        migrations.AddIndex(
            model_name="sample",
            index=models.Index(fields=["dataset", "id"], name="samples_in_order"),
        ),
    ]
