"""Whether pointing at the code could help an attacker. It errs towards yes, which costs only a few links."""

import re

from bot.text.reading import Reading

_VULNERABILITY = re.compile(
    r"\b(?:vuln|exploit|(?:in)?secur(?:e|ity)\b|cve\b|cwe\b|cvss|ghsa|xss|[cx]srf|ssrf|ssti|xxe|rce\b|idor\b|redos|sqli\b"
    r"|d?dos\b|0.?day|zero.day|attack|malicious|crafted|hijack|spoof|tamper|forge[dr]|impersonat|clickjack|smuggl|bypass"
    r"|(?<!dependency )inject(?:ion|able)|cross.site|denial.of.service|unauthori[sz]ed|unauthenticated"
    r"|unsanit|unescaped|(?:code|command).execution|arbitrary (?:code|command|file|read|write)|privilege"
    r"|(?:path|directory).traversal"
    r"|(?:buffer|heap|stack|integer).(?:buffer.)?(?:over|under)(?:flow|run|read)|use.after.free|double.free|zip.slip"
    r"|out.of.bounds.(?:read|write)|memory.corruption|addresssanitizer|prototype.pollution|open.redirect|sandbox.escape"
    r"|takeover|unsafe.deseriali|without (?:auth|logging in|signing in|a password|permission)"
    r"|(?:an)?other (?:user|customer|tenant|account|people)(?:'s|’s|s'|s’)"
    r"|(?:leak|expos|disclos|reveal)\w*+ (?:\w++ ){0,3}(?:password|secret|token|credential|key|private|personal)"
    r"|(?:password|secret|token|credential|key)s? (?:\w++ ){0,3}(?:leak|expos|disclos|in plain|in clear))"
)
_HEADING = re.compile(r"^ {0,3}(?:#{1,6} |\*\*).{1,80}", re.MULTILINE)


def suspects_vulnerability(reading: Reading, body: str = "", *tags: str) -> bool:
    """A reading leaves out a form's own words, yet a form for security reports says the most: hence the headings."""
    words = (reading.title, reading.prose, reading.logs, *_HEADING.findall(body), *tags)
    return bool(_VULNERABILITY.search("\n".join(words).lower()))
