"""Size limits. Each is well above real use; input past one is refused at once."""

MAX_NESTING = 60
"""Brackets, braces and other constructs inside one another in a formula."""

MAX_TERM_PARTS, MAX_MATRIX_NUMBERS, MAX_CHAIN_LINKS = 3_000, 10_000, 1_000
"""The symbols and operations in one side of a step, the numbers in its matrices, and the relation
signs in one piece of mathematics."""

MAX_WRITTEN_EXPONENT = 100_000
"""The size of an exponent that is a number, or is made of numbers."""

MAX_EXPONENT = 64
"""The largest whole power of a term that is multiplied out."""

MAX_POWER_BITS = 200_000
"""The size of the numbers in a power that is evaluated."""

MAX_EVALUATION_STEPS = 300_000
"""The operations in evaluating a step at one instance."""

MAX_EVALUATED_ENTRIES, MAX_INVERTED_ROWS = 300_000, 200
"""The entries of a matrix that is evaluated, and the rows of one that is inverted."""

MAX_SOLVED_BITS = 8_000
"""The unknowns times the bits of an entry, in a system that is solved to draw an instance."""

MAX_DERIVATIVE_ORDER = 8
"""The derivatives inside one another in a term that is evaluated."""

MAX_JUDGING_SECONDS = 2.0
"""The processor time that the search for a counterexample to one step may take."""

MAX_PRINTED_TERMS = 200
"""The terms in a product that a derivation multiplies out."""

MAX_WORKED_ROWS, MAX_WORKED_COLUMNS = 2_000, 12
"""The table that a derivation is worked on, or that a check binds."""

MAX_WEIGHTED_ROWS = 200
"""The rows of a worked example with weights, which are held as a full matrix."""

MAX_MONOMIALS = 4_000
"""The terms in a product that is multiplied out."""

MAX_COEFFICIENT_TERMS, MAX_LOWERED_TERMS = 1_000, 30_000
"""In a proof: the terms of one scalar coefficient, and of all the parts of a step together."""

MAX_TABLE_BYTES = 200_000_000
"""The size of a table's file, or of a workbook once it is unpacked."""

MAX_TABLE_CELLS = 10_000_000
"""Rows times columns of a design matrix, with the powers that a degree adds."""

MAX_NUMBER_DIGITS = 1_000
"""The digits of a number in a table or an option, and the size of its exponent."""

MAX_TABLE_DIGITS = 1_000_000_000
"""The digits of all the numbers of a table, once they are over a common denominator."""

MAX_DIGITS = 10_000
"""The significant digits of a decimal answer, and the digits of a number in a formula."""

MAX_UNKNOWNS = 1_000
"""The unknowns of the system that is solved: the columns, or for plain ridge the rows if fewer."""

MAX_SOLVE_DIGITS = 50_000
"""Those unknowns times the digits of the system's entries: about the length of an exact answer."""

MAX_PATH_UNKNOWNS = 250
"""The same two where λ is a symbol or irrational, and for degrees of freedom."""

MAX_PATH_DIGITS = 10_000

MAX_CURVE_DEGREE = 120
"""The degree in λ of a leave-one-out or GCV error that is written out, or minimised exactly."""

MAX_FRACTION_DIGITS = 3_000_000
"""The length of an exact leave-one-out error. A longer one is given as a decimal alone."""

MAX_GRID_POINTS = 1_000
"""The values of λ in a grid."""

MAX_DOCUMENT_BYTES = 50_000_000
"""The size of a file that is checked. A notebook's pictures count."""

MAX_DOCUMENT_CHARACTERS = 3_000_000
"""The text of a document with its inputs, and also all that its macros add."""

MAX_INPUTS = 500
"""The files that a document takes in."""

MAX_PROBLEMS = 1_000
"""The delimiters that are never closed, and the inputs that are left out, in one document."""

MAX_MACRO_CALLS = 5_000
"""The macros that are expanded for one that the author wrote."""

MAX_FORMULA_CHARACTERS = 100_000
"""The length of one piece of mathematics."""

MAX_SYMBOLIC_TERMS = 20_000
"""A bound on the terms of one coefficient, where the data hold symbols."""

MAX_SQUARED_ROWS = 200
"""The rows of a table on which a topic forms an n×n matrix, such as the hat matrix."""

MAX_LOSS_PARAMETERS, MAX_LOSS_DIGITS = 6, 50
"""A smooth loss that is typed in coordinates, and the digits that it is worked to."""

MAX_LOSS_SECONDS = 30
"""The time in which such a loss is studied."""

MAX_WORKER_BYTES = 2_000_000_000
"""The memory of a process that studies a loss, grades a hand-in or answers the page."""

MAX_PROGRAM_SECONDS = 120
"""One run of TeX or pandoc."""

MAX_PLOTTED_ROWS, MAX_PLOTTED_COLUMNS = 100_000, 200
"""The table behind a figure."""

MAX_VARIANTS, MAX_QUESTIONS = 10_000, 50
"""The sheets of a homework, and the questions on one."""

MAX_SETTINGS_BYTES = 1_000_000
"""The size of a homework file or a notation file."""

MAX_HANDIN_BYTES, MAX_HANDIN_SECONDS = 20_000_000, 30
"""The files of one student, and the time in which they are graded."""

MAX_REQUEST_BYTES, MAX_REQUEST_SECONDS = 1_000_000, 15
"""What the page may send at once, and the time in which it is answered."""
