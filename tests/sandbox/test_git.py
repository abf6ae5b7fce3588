import io
import tarfile
from base64 import b64decode

import pytest

from bot.sandbox import Refusal, Rule


def commit(api, parent, files, *, keep=True):
    tree = [{"path": path, "mode": "100644", "type": "blob", "content": text} for path, text in files.items()]
    base = {"base_tree": api.get(f"git/trees/{parent}").json()["sha"]} if keep else {}
    sha = api.post("git/trees", json={"tree": tree, **base}).json()["sha"]
    return api.post("git/commits", json={"message": "Change", "tree": sha, "parents": [parent]}).json()["sha"]


@pytest.fixture
def pull(repo, maya, api):
    maya.push(repo, {"README.md": "ONE\ntwo\nthree\nfour\n"}, "work", "First")
    maya.push(repo, {"new.md": "new\n"}, "work", "Second")
    assert api.post("pulls", json={"title": "Work", "head": "work", "base": "main"}).status_code == 201
    return repo.pulls[0]


def test_hashes_are_gits_own(github, api):
    github.repository("acme/tiny", {"a/b.txt": "hello\n", "a.txt": "hello\n"})
    tree = api.get(f"{github.url}/repos/acme/tiny/git/trees/main", params={"recursive": "1"}).json()
    assert [entry["path"] for entry in tree["tree"]] == ["a.txt", "a", "a/b.txt"]
    assert tree["tree"][0]["sha"] == "ce013625030ba8dba906f756967f9e9ca394464a"
    assert tree["sha"] == "e9d00327ba627626531609529f87f79a0b097ba5"


def test_a_tree_without_a_base_loses_every_other_file(repo, api):
    main = repo.branches["main"]
    assert list(repo.files(commit(api, main, {"a/b": "c"}))) == ["README.md", "a/b", "src/app.py"]
    assert list(repo.files(commit(api, main, {"a/b": "c"}, keep=False))) == ["a/b"]


def test_blobs_round_trip_and_long_trees_are_cut(repo, maya, api):
    maya.push(repo, {"binary": b"\0\xff"})
    sha = api.get("contents/binary").json()["sha"]
    assert b64decode(api.get(f"git/blobs/{sha}").json()["content"]) == b"\0\xff"
    repo.max_tree_entries = 2
    assert api.get("git/trees/main", params={"recursive": "1"}).json()["truncated"]


def test_a_ref_moves_only_forward_unless_forced(repo, api):
    main = repo.branches["main"]
    one, other = commit(api, main, {"a": "1"}), commit(api, main, {"a": "2"})
    assert api.post("git/refs", json={"ref": "refs/heads/bot/x", "sha": one}).status_code == 201
    for taken in ("refs/heads/bot/x", "refs/heads/bot", "refs/heads/a..b"):
        assert api.post("git/refs", json={"ref": taken, "sha": one}).status_code == 422
    assert api.patch("git/refs/heads/bot/x", json={"sha": other}).status_code == 422
    assert api.patch("git/refs/heads/bot/x", json={"sha": other, "force": True}).status_code == 200
    assert api.get("git/ref/heads/bot/x").json()["object"]["sha"] == other
    api.delete("git/refs/heads/bot/x")
    assert list(repo.branches) == ["main"]


def test_rules_are_enforced(repo, api):
    repo.rules += [Rule("creation", "bot/*"), Rule("pull_request", "main")]
    refused = api.post("git/refs", json={"ref": "refs/heads/bot/x", "sha": repo.branches["main"]})
    assert (refused.status_code, "rule violations" in refused.text) == (422, True)


def test_an_empty_repository_has_no_refs_or_contents(github, connect):
    empty = github.repository("acme/shop", {})
    api = connect(github.installation_token(empty.installation))
    assert api.get("git/ref/heads/main").status_code == 409
    assert api.get("contents/README.md").status_code == 404


def test_a_large_file_needs_the_raw_media_type(repo, maya, api):
    maya.push(repo, {"src/big": "x" * 1_100_000})
    assert [each["path"] for each in api.get("contents/src").json()] == ["src/app.py", "src/big"]
    assert [each["type"] for each in api.get("contents").json()] == ["file", "dir"]
    assert api.get("contents/src/big").json()["encoding"] == "none"
    assert len(api.get("contents/src/big", headers={"accept": "application/vnd.github.raw+json"}).text) == 1_100_000


@pytest.mark.parametrize("path", ["tarball", "tarball/main"])
def test_a_tarball_comes_by_a_link_that_expires(github, api, connect, path):
    link = api.get(path).headers["location"]
    with tarfile.open(fileobj=io.BytesIO(connect().get(link).content)) as archive:
        assert [member.name.split("/", 1)[1] for member in archive if member.isfile()] == ["README.md", "src/app.py"]
    github.advance(300)
    assert connect().get(link).status_code == 404


def test_history_and_comparison(repo, maya, pull, api):
    maya.push(repo, {"src/app.py": None}, message="Remove the app")
    messages = [each["commit"]["message"] for each in api.get("commits", params={"path": "src"}).json()]
    assert messages == ["Remove the app", "Initial commit"]
    compared = api.get("compare/main...work").json()
    assert (compared["status"], compared["ahead_by"], compared["behind_by"]) == ("diverged", 2, 1)
    assert [each["filename"] for each in compared["files"]] == ["README.md", "new.md"]


@pytest.mark.parametrize(("method", "commits"), [("merge", 5), ("squash", 3), ("rebase", 4)])
def test_a_merge_keeps_both_sides(repo, maya, pull, api, method, commits):
    maya.push(repo, {"README.md": "one\ntwo\nthree\nFOUR\n"})
    maya.merge(pull, method, delete_branch=True)
    assert (repo.file("README.md"), repo.file("new.md")) == ("ONE\ntwo\nthree\nFOUR\n", "new\n")
    assert len(repo.commits()) == commits
    assert api.get("pulls/1", headers={"x-github-api-version": "2026-03-10"}).json()["merged"]


def test_a_conflict_stops_a_merge(repo, maya, pull, api):
    maya.push(repo, {"README.md": "Uno\ntwo\nthree\nfour\n"})
    assert api.get("pulls/1").json()["mergeable"] is False
    with pytest.raises(Refusal):
        maya.merge(pull)


def test_a_merge_closes_what_its_text_names_outside_code(repo, maya, pull, api):
    named, quoted = maya.open_issue(repo, "Named"), maya.open_issue(repo, "Quoted")
    api.patch("pulls/1", json={"body": f"Fixes #{named.number}, not `closes #{quoted.number}`"})
    maya.merge(pull)
    assert (named.state, quoted.state) == ("closed", "open")


def test_one_pull_request_a_branch_and_none_without_commits(repo, pull, api):
    assert api.post("pulls", json={"title": "Again", "head": "acme:work", "base": "main"}).status_code == 422
    assert [each["number"] for each in api.get("pulls", params={"head": "acme:work"}).json()] == [1]
    assert "pull_request" in api.get("issues").json()[0]
    api.patch("git/refs/heads/work", json={"sha": repo.branches["main"], "force": True})
    assert pull.state == "closed"
    assert api.post("pulls", json={"title": "Again", "head": "work", "base": "main"}).status_code == 422


def test_a_closed_pull_request_stands_still_until_reopened(repo, maya, pull, api):
    maya.close(pull)
    later = maya.push(repo, {"late.md": "late"}, "work")
    assert pull.head_sha != later
    maya.reopen(pull)
    assert pull.head_sha == later
    maya.delete_branch(repo, "work")
    assert api.patch("pulls/1", json={"state": "open"}).status_code == 422
