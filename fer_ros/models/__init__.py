"""The trained models that ship, and their formats."""

from pathlib import Path

FOLDER = Path(__file__).parent
