REACTIONS = """query($ids: [ID!]!) {
  nodes(ids: $ids) { ... on IssueComment { id reactions(last: 100) { nodes { content user { login } } } } }
}"""


def test_a_missing_or_hidden_node_spoils_only_its_own_place(github, issue, maya, graphql):
    kept, deleted = maya.comment(issue, "Kept"), maya.comment(issue, "Deleted")
    maya.react(kept, "-1")
    maya.delete_comment(deleted)
    secret = github.repository("other/secret", private=True)
    ann = github.member(secret, "ann")
    hidden = ann.comment(ann.open_issue(secret, "Secret"), "Hidden")
    answer = graphql(REACTIONS, ids=[kept.node_id, deleted.node_id, hidden.node_id])
    reactions = {"nodes": [{"content": "THUMBS_DOWN", "user": {"login": "maya"}}]}
    assert answer["data"]["nodes"] == [{"id": kept.node_id, "reactions": reactions}, None, None]
    assert [(error["type"], error["path"][1]) for error in answer["errors"]] == [("NOT_FOUND", 1), ("NOT_FOUND", 2)]


def test_oversized_and_unknown_queries_are_refused(issue, graphql):
    assert "more than 100" in graphql(REACTIONS, ids=[issue.node_id] * 101)["errors"][0]["message"]
    unpaged = graphql('{ repository(owner: "acme", name: "shop") { issues { totalCount } } }')
    assert "`first` or `last`" in unpaged["errors"][0]["message"]
    assert "data" not in graphql("{ nonsense }")


def test_files_and_pull_requests_come_in_one_query(repo, maya, graphql):
    maya.push(repo, {"src/more.py": "pass\n"}, "work", "Add more")
    maya.open_pull(repo, "work", "More")
    query = """{ repository(owner: "acme", name: "shop") {
      folder: object(expression: "work:src") { ... on Tree { entries { path object { ... on Blob { text } } } } }
      missing: object(expression: "main:nothing") { oid }
      ref(qualifiedName: "work") { target { oid } }
      pullRequest(number: 1) { state headRefOid }
    } }"""
    found = graphql(query)["data"]["repository"]
    assert found["folder"]["entries"][1] == {"path": "src/more.py", "object": {"text": "pass\n"}}
    assert found["missing"] is None
    assert found["pullRequest"] == {"state": "OPEN", "headRefOid": found["ref"]["target"]["oid"]}
