REACTIONS = """query($ids: [ID!]!) {
  nodes(ids: $ids) { ... on IssueComment { body reactions(last: 100) { nodes { content user { login } } } } }
}"""
COMMIT = "mutation($input: CreateCommitOnBranchInput!) { createCommitOnBranch(input: $input) { commit { oid } } }"
MOVE = "mutation($input: UpdateRefsInput!) { updateRefs(input: $input) { clientMutationId } }"


def test_a_missing_or_hidden_node_spoils_only_its_own_place(github, issue, maya, graphql):
    kept, deleted = maya.comment(issue, "Kept"), maya.comment(issue, "Deleted")
    maya.react(kept, "-1")
    maya.delete_comment(deleted)
    secret = github.repository("other/secret", private=True)
    ann = github.member(secret, "ann")
    hidden = ann.comment(ann.open_issue(secret, "Secret"), "Hidden")
    answer = graphql(REACTIONS, ids=[kept.node_id, deleted.node_id, hidden.node_id])
    reactions = {"nodes": [{"content": "THUMBS_DOWN", "user": {"login": "maya"}}]}
    assert answer["data"]["nodes"] == [{"body": "Kept", "reactions": reactions}, None, None]
    assert [(error["type"], error["path"][1]) for error in answer["errors"]] == [("NOT_FOUND", 1), ("NOT_FOUND", 2)]


def test_oversized_and_unknown_queries_are_refused(issue, graphql):
    assert "more than 100" in graphql(REACTIONS, ids=[issue.node_id] * 101)["errors"][0]["message"]
    unpaged = graphql('{ repository(owner: "acme", name: "shop") { issues { totalCount } } }')
    assert "`first` or `last`" in unpaged["errors"][0]["message"]
    assert "data" not in graphql("{ nonsense }")


def test_files_history_and_pull_requests_come_in_one_query(repo, maya, graphql):
    maya.push(repo, {"src/more.py": "pass\n"}, "work", "Add more")
    maya.open_pull(repo, "work", "More")
    query = """{ repository(owner: "acme", name: "shop") {
      folder: object(expression: "work:src") { ... on Tree { entries { path object { ... on Blob { text } } } } }
      missing: object(expression: "main:nothing") { oid }
      ref(qualifiedName: "work") {
        target { ... on Commit { history(first: 5, path: "src/more.py") { nodes { message } } } }
      }
      pullRequests(first: 1, states: OPEN, headRefName: "work") { nodes { mergeable } }
    } }"""
    found = graphql(query)["data"]["repository"]
    assert found["folder"]["entries"][1] == {"path": "src/more.py", "object": {"text": "pass\n"}}
    assert found["missing"] is None
    assert found["ref"]["target"]["history"]["nodes"] == [{"message": "Add more"}]
    assert found["pullRequests"]["nodes"] == [{"mergeable": "MERGEABLE"}]


def test_a_commit_needs_the_expected_head(github, repo, graphql):
    change = {
        "branch": {"repositoryNameWithOwner": "acme/shop", "branchName": "main"},
        "message": {"headline": "Swap"},
        "expectedHeadOid": repo.branches["main"],
        "fileChanges": {"additions": [{"path": "a", "contents": "aGk="}], "deletions": [{"path": "src/app.py"}]},
    }
    assert graphql(COMMIT, input=change)["data"]["createCommitOnBranch"]["commit"]["oid"] == repo.branches["main"]
    assert list(repo.files()) == ["README.md", "a"]
    assert graphql(COMMIT, input=change)["errors"][0]["type"] == "STALE_DATA"
    assert len(github.writes) == 2


def test_refs_move_together_or_not_at_all(repo, maya, graphql):
    old, new = repo.branches["main"], maya.push(repo, {"a": "1"}, "work")
    updates = [
        {"name": "refs/heads/copy", "afterOid": new},
        {"name": "refs/heads/main", "afterOid": new, "beforeOid": new},
    ]
    assert "errors" in graphql(MOVE, input={"repositoryId": repo.node_id, "refUpdates": updates})
    assert "copy" not in repo.branches
    updates[1]["beforeOid"] = old
    graphql(MOVE, input={"repositoryId": repo.node_id, "refUpdates": updates})
    assert repo.branches == {"main": new, "work": new, "copy": new}
