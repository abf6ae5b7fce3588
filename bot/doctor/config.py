from bot.config.repository import parse_config
from bot.doctor.finding import Finding
from bot.errors import UserError


def check_config(text: str, where: str) -> Finding:
    try:
        config = parse_config(text)
    except UserError as error:
        return Finding("Config", "failed", f"{where}: {error}", "Correct it; docs/configuration.md lists every key.")
    if config.dry_run:
        return Finding("Config", "warning", f"{where} is a dry run: nothing is written.", "Remove dry_run when ready.")
    return Finding("Config", "ok", f"{where} is valid")
