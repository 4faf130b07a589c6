"""The figures of `symridge plot`. A kind is a row in `kinds.py`, and a module with `draw`.

`api`, `kinds`, `outline` and `examples` import no NumPy or Matplotlib until a figure is drawn.
"""
