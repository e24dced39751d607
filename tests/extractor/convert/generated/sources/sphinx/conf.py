import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

project = "Sluice"
release = "2.4"
author = "The Sluice project"
copyright = "2025, The Sluice project"
extensions = ["sphinx.ext.autodoc", "sphinx.ext.viewcode", "sphinx_design"]
autodoc_member_order = "bysource"
