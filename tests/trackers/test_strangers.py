"""Whatever a stranger types in a public repository, the App's wider access does not show."""

SECRET = "Add the zeppelin launch page"


def test_no_command_tells_of_a_private_repository_or_reaches_an_address(server, github, new_repo, maya, bystander):
    public = new_repo(private=False)
    owner = public.full_name.partition("/")[0]
    private = github.repository(f"{owner}/old-plans", {"plan.md": f"- {SECRET}\n"}, private=True)
    github.member(private, "maya", "admin")
    maya.open_issue(private, SECRET, f"- {SECRET}")
    maya.rename(private, "plans")
    server.settle(within=3)
    places = [
        f"{owner}/plans#1",
        f"{owner.upper()}/PLANS#1",
        f"{owner}/old-plans#1",
        f"{github.url}/{owner}/plans/issues/1",
        f"{github.url}/{owner}/plans/blob/main/plan.md",
        f"{bystander.url}/issues/1",
        f"{bystander.url}/{public.full_name}/issues/1",
    ]

    for number, place in enumerate(places):
        stranger = github.user(f"stranger{number}")
        issue = stranger.open_issue(public, place, "")
        for command in ("/classify", "/extract-issues", "/task parse"):
            stranger.comment(issue, f"{command} {place}")
        stranger.comment(issue, "/similar launch page")
    server.settle()

    for issue in public.issues:
        answers = [comment for comment in issue.comments if comment.author is github.app.bot]
        assert len(answers) == 4
        assert not any("zeppelin" in text for answer in answers for text in (*answer.edits, answer.body))
