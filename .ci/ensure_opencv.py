"""MMOCR depends on `opencv-python`, which needs libGL. Where it is missing, put the headless build over it."""

import subprocess
import sys
from importlib.metadata import version

if subprocess.run([sys.executable, "-c", "import cv2"], capture_output=True, check=False).returncode:
    headless = f"opencv-python-headless=={version('opencv-python')}"
    subprocess.run([sys.executable, "-m", "pip", "install", "--force-reinstall", "--no-deps", headless], check=True)
