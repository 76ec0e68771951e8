from pathlib import Path

ROOT_DIRECTORY = Path(__file__).parents[2]
