import sys
from pathlib import Path

MODELS = Path(__file__).parents[3] / "models"
sys.path[:0] = [str(MODELS / "training"), str(MODELS)]
