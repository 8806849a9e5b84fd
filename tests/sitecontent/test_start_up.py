import subprocess
import sys
from pathlib import Path

START = """
import sys, django
django.setup()
import config.urls, sitecontent.tasks
print(*sys.modules)
"""


def test_a_web_process_starts_without_the_heavy_parsers():
    root = Path(__file__).parents[2]
    loaded = set(subprocess.check_output([sys.executable, "-c", START], cwd=root, text=True).split())
    assert "sitecontent.importing.formats" in loaded
    assert not loaded & {"trafilatura", "mammoth", "openpyxl", "pdfminer", "pypdfium2"}
