"""What a verifier gets next: what they hold, then practice, a check when due, or a new task."""

from bot.usecases.checks import deal_check
from bot.usecases.course import Course
from bot.usecases.items import Work, next_work, share_answers, state_of
from mtjury.scheduling.plan import arrange
from storage import members, practice, turns
from storage.members import Member
from storage.turns import Turn


def deal(course: Course, member_id: int, on_card: Turn | None, may_check: bool) -> Work | None:
    """`on_card` comes first if it is still theirs, so that asking again changes nothing."""
    db, member = course.db, members.with_id(course.db, member_id)
    assert member
    if member.excluded or course.campaign.status in ("paused", "closed"):
        return None
    if on_card and on_card.state == "released" and _still_wanted(course, member, on_card):
        course.change_turn(on_card, "open")
    held = turns.open_ones(db, course.campaign.id, member_id)
    if not may_check:
        held.sort(key=lambda turn: on_card is None or turn.id != on_card.id)
    elif all(turn.task_id for turn in held) and len(held) <= 1 and course.has_work_for(member):
        aside = _practice(course, member) or deal_check(db, course.campaign, member, course.now)
        held = [aside, *held] if aside else held
    while turn := held.pop(0) if held else _new_turn(course, member):
        turn = share_answers(db, course.campaign, turn, course.now)
        if work := next_work(db, course.campaign, turn):
            return work
        state = state_of(db, turn)
        course.change_turn(turn, "skipped" if state == "open" else state)
    return None


def _still_wanted(course: Course, member: Member, turn: Turn) -> bool:
    if not course.may_serve(member):
        return False
    if turn.task_id is None:
        return True
    task = course.ledger.task(turn.task_id)
    lineup_is_open = any(one.open for one in course.ledger.lineups() if one.id == task.lineup)
    return task.needs_verifier and lineup_is_open


def _new_turn(course: Course, member: Member) -> Turn | None:
    if not course.may_serve(member):
        return None
    if example := _practice(course, member):
        return example
    task = course.scheduler.take(member.id)
    if not task:
        return None
    db, campaign = course.db, course.campaign
    turn = turns.of_task(db, task.id, member.id)
    if not turn.items:  # One that they had left and now take again keeps its sides.
        drawn = turns.count_drawing(db, campaign.id, member.id, task.systems)
        seed = f"{campaign.rules.seed} {member.id} {task.systems}"
        turns.set_items(db, turn.id, arrange(campaign.design, task.systems, seed, drawn))
    return turns.with_id(db, turn.id)


def _practice(course: Course, member: Member) -> Turn | None:
    db, campaign_id = course.db, course.campaign.id
    if not (example := practice.next_for(db, campaign_id, member.id)):
        return None
    turn_id = turns.add_aside(
        db, campaign_id, member.id, "practice", example.id, (), None, course.now
    )
    return turns.with_id(db, turn_id)
