import sqlalchemy as sa

from bot.store.jobs import jobs


def test_deliveries_missed_while_down_are_fetched_once(start_server, run_now):
    server = start_server()
    github = server.github
    repo, sam = github.repository("acme/shop"), github.user("sam")
    server.kill()
    issues = [sam.open_issue(repo, f"Crash number {number}") for number in range(3)]
    github.webhooks.wait()

    server.start()
    run_now(server, "recover_deliveries")
    run_now(server, "recover_deliveries")

    assert [len(issue.comments) for issue in issues] == [1, 1, 1]
    assert len([call for call in github.calls if call.path.endswith("/attempts")]) == 3


def test_old_events_are_pruned_and_a_handled_one_keeps_no_text(server, repo, sam, run_now):
    for title in ("Crash on save", "Crash on load"):
        sam.open_issue(repo, title)
    server.settle()
    events = sa.select(jobs).where(jobs.c.repository_id == repo.id, jobs.c.kind == "event")
    with server.database.begin() as db:
        old, recent = db.execute(events).all()
        db.execute(jobs.update().where(jobs.c.id == old.id).values(created_at=0))

    run_now(server, "prune")

    with server.database.connect() as db:
        assert [(row.id, row.payload) for row in db.execute(events)] == [(recent.id, {})]


def test_an_event_that_failed_for_good_is_kept_and_a_redelivery_runs_it(server, github, repo, sam):
    github.faults.add("POST", "/comments$", status=403, message="Resource not accessible by integration", times=1)
    issue = sam.open_issue(repo, "Crash on save")
    server.settle()
    with server.database.connect() as db:
        [failed] = db.execute(sa.select(jobs).where(jobs.c.state == "failed")).all()
    assert "Resource not accessible" in failed.error and issue.comments == []

    github.webhooks.redeliver(next(each for each in github.webhooks.deliveries if each.guid == failed.id))
    server.settle()

    assert len(issue.comments) == 1


def test_a_delivery_that_github_cannot_send_again_holds_back_no_other(start_server, run_now):
    server = start_server()
    github = server.github
    repo, sam = github.repository("acme/shop"), github.user("sam")
    with github.webhooks.held() as held:
        issues = [sam.open_issue(repo, f"Crash number {number}") for number in range(2)]
        github.faults.add("POST", f"/{held[0].id}/attempts$", status=500)
        held.clear()

    run_now(server, "recover_deliveries")

    github.wait_until(lambda: issues[1].comments)
    assert issues[0].comments == []
