"""A lecture on ridge regression as least squares under a budget, with δ² for the penalty.

python examples/decks/kkt.py kkt.pdf
"""

import sys

import symridge as sr

x, y = [[1], [2], [3], [4]], [1, 2, 3, 0]
all_penalized = sr.Ridge(x, y, lam=2, intercept="penalized", names=["x"])
free_intercept = sr.Ridge(x, y, lam=2, intercept="free", names=["x"])
notation = {"preset": "delta", "P": "D"}

sr.combine(
    "# A budget for the coefficients",
    "A model that follows the noise needs large coefficients. So we give them a budget.",
    sr.derive("kkt", notation=notation),
    "# What the penalty does",
    "With a small penalty, a flexible model follows the noise, and its variance is high.",
    "With a large one, every coefficient is pulled towards zero, and the bias is high.",
    sr.plot("path", notation=notation),
    sr.plot("bias-variance", notation=notation),
    sr.plot("fit", degree=9, notation=notation),
    "# Four points",
    all_penalized.derive("normal-equations", detail="brief", notation=notation),
    "# Leaving the intercept free",
    free_intercept.derive("intercept", detail="brief", notation=notation),
    title="Ridge regression and the KKT conditions",
).save(sys.argv[1] if sys.argv[1:] else "kkt.pdf", "beamer", highlight=True)
