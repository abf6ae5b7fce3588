# The GitHub App manifest: the one list of permissions and events.
name: Triagist
description: Turns issues and notes into typed, routed, ready-to-start work.
public: false

default_permissions:
  issues: write # comments, labels, reactions, sub-issues
  metadata: read # people's roles
  contents: write # the config, the code index, the task branch, the hand-off
  pull_requests: write # the task pull request

default_events:
  - issues
  - issue_comment
  - pull_request
  - push
  - repository
