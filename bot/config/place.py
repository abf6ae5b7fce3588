"""Where a repository keeps its config. Apart from the model, which is slow to import."""

from pathlib import Path

CONFIG_PATH = ".github/triagist.yml"
CONFIG_PATHS = CONFIG_PATH, ".github/triagist.yaml"  # the first that exists counts


def config_path_in(checkout: Path) -> str | None:
    return next((path for path in CONFIG_PATHS if (checkout / path).is_file()), None)
