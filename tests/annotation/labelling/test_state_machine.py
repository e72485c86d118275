"""Any order of leasing, judging, undoing, expiring, excluding, replacing and closing keeps the books right."""

from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from annotation import people, studies
from annotation.judging import Submission, exchange
from annotation.models import Judgment
from engines.errors import InputError
from tests.annotation.labelling.cast import assert_consistent, make_gold, make_pool, make_study

anyone = st.integers(0, 5)
verdicts = st.sampled_from(["correct", "incorrect", "doubtful"])


class Labelling(RuleBasedStateMachine):
    @initialize(pool=st.booleans())
    def create(self, pool):
        self.savepoint = transaction.savepoint_create()
        gold = {"gold": make_gold(2), "checks": 1, "check_every": 3}
        self.study = make_pool(4, validators=["A", "B", "C"], overlap=2, **gold) if pool else make_study(5, **gold)
        self.people = list(self.study.participants.order_by("pk"))
        self.clock = timezone.now() - timedelta(hours=1)
        self.seen, self.in_transit, self.delivered = {}, [], {}
        for who in range(len(self.people)):
            self.lease(who)

    def person(self, who):
        return self.people[who % len(self.people)]

    def send(self, person, *submissions):
        desk = exchange(person.pk, self.study.pk, submissions)
        assert not desk.refused
        self.delivered |= {sent.key: (person, sent) for sent in submissions}
        self.seen[person] = list(dict.fromkeys([*self.seen.get(person, []), *desk.queue]))
        return desk.queue

    def press(self, person, key, verdict):
        self.clock += timedelta(seconds=1)
        return Submission(key, verdict, made_at=self.clock)

    @rule(who=anyone)
    def lease(self, who):
        self.send(self.person(who))

    @rule(who=anyone, which=anyone, verdict=verdicts, offline=st.booleans())
    def judge(self, who, which, verdict, offline):
        person = self.person(who)
        if keys := self.seen.get(person):
            sent = self.press(person, keys[which % len(keys)], verdict)
            self.in_transit.append((person, sent))
            if not offline:
                self.send(person, sent)

    @rule(who=anyone, which=anyone, offline=st.booleans())
    def undo(self, who, which, offline):
        self.judge(who, which, "", offline)

    @rule(which=st.integers(0, 30))
    def deliver_late_or_again(self, which):
        if self.in_transit:
            self.send(*self.in_transit[which % len(self.in_transit)])

    @rule(who=anyone)
    def expire(self, who):
        self.study.participants.filter(pk=self.person(who).pk).update(active_at=timezone.now() - timedelta(days=1))

    @rule(who=anyone, status=st.sampled_from(["excluded", "paused", "active"]))
    def exclude_pause_or_resume(self, who, status):
        with suppress(InputError):  # their seat has been given away
            people.set_status(self.person(who), status)

    @rule(who=anyone)
    def replace(self, who):
        with suppress(InputError):
            self.people.append(people.add_validator(self.study, f"new {len(self.people)}", replaces=self.person(who)))

    @rule(state=st.sampled_from(["open", "open", "paused", "closed"]))
    def set_state(self, state):
        studies.set_state(self.study, state)

    @invariant()
    def the_books_are_right(self):
        assert_consistent(self.study)
        stored = list(Judgment.objects.all())
        assert sorted(judgment.key for judgment in stored) == sorted(self.delivered)
        for counted in (judgment for judgment in stored if judgment.standing == "counted"):
            same = [j for j in stored if (j.item_id, j.validator_id) == (counted.item_id, counted.validator_id)]
            assert not [j for j in same if j.made_at > counted.made_at and j.revision < counted.revision]
            assert not [j for j in same if j.made_at > counted.made_at and j.standing == "superseded" and j.verdict]

    def teardown(self):
        """Whatever happened, fresh validators can finish the study, with exactly the planned judgments."""
        if not hasattr(self, "savepoint"):
            return
        try:
            studies.set_state(self.study, "open")
            self.study.participants.update(active_at=timezone.now() - timedelta(days=1))
            for seat in (1, 2):
                seated = self.study.participants.filter(seat=seat).order_by("status", "pk")
                holder = next((person for person in seated if person.is_seated), seated.first())
                person = people.add_validator(self.study, f"last {seat}", replaces=holder)
                queue = self.send(person)
                while queue:
                    queue = self.send(person, *(self.press(person, key, "correct") for key in queue))
            assert Judgment.objects.counted().count() == self.study.planned
        finally:
            transaction.savepoint_rollback(self.savepoint)


@pytest.mark.django_db
def test_any_history_keeps_the_plan():
    options = settings(max_examples=15, stateful_step_count=25, deadline=None, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(Labelling, settings=options)
