"""A lecture on what an L2 penalty does to the minimiser of any smooth risk.

python examples/decks/geometry.py geometry.pdf
"""

import sys

import symridge as sr

notation = {"bold": True, "transpose": "T", "R": r"\mathcal{R}_{\text{emp}}", "J": r"\mathcal{J}"}

sr.combine(
    "# The quadratic model",
    sr.derive("taylor", notation=notation),
    "# In the eigenbasis",
    sr.derive("spectral", notation=notation),
    title="The geometry of L2 regularisation",
).save(sys.argv[1] if sys.argv[1:] else "geometry.pdf", "beamer", highlight=True)
