"""What each command, character and word stands for. New notation is a new row here."""

from string import ascii_letters, ascii_uppercase

from symridge.notation.alphabet import LETTERS

type Meaning = tuple[str, str]
"""A token's type and value."""


def _table(rows: dict[Meaning, str]) -> dict[str, Meaning]:
    return {spelling: meaning for meaning, row in rows.items() for spelling in row.split()}


_MARKS = _table({
    ("SIGN", "+"): "+ ＋",
    ("SIGN", "-"): "- − – ‐ ‑ － \\minus",
    ("TIMES", "cdot"): r"\cdot \cdotp \centerdot \bullet · ⋅ ∙ •",
    ("TIMES", "times"): r"\times × ✕",
    ("TIMES", "*"): r"* ∗ \ast @",
    ("TIMES", "hadamard"): r"\odot ⊙ \circ ∘",
    ("OVER", "/"): r"/ ∕ ⁄ ÷ \div \slash",
    ("COMMA", ","): ", ， 、",
    ("COMMA", ";"): "; ；",
    ("COLON", ":"): r": ： \colon",
    ("STOP", "."): ". 。 ． ?",
    ("PRIME", "'"): r"' ′ ’ ´ \prime",
    ("MARK", "T"): r"\top \intercal ⊤ ⊺ \T \transpose \trans \transp \tp \tran",
    ("MARK", "*"): r"\star \bigstar ⋆ ★",
    ("MARK", "†"): r"\dagger \dag †",
    ("MARK", r"\perp"): r"\perp \bot ⊥",
    ("MARK", "!"): "!",
    ("MARK", "—"): "—",
    ("DOTS", "across"): r"\dots \ldots \cdots \dotsb \dotsc \dotsm \dotso \hdots … ⋯ ... ..",
    ("DOTS", "down"): r"\vdots ⋮",
    ("DOTS", "diagonal"): r"\ddots ⋱",
    ("OPEN", "("): r"( （ \lparen \lgroup",
    ("CLOSE", "("): r") ） \rparen \rgroup",
    ("OPEN", "["): r"[ \lbrack",
    ("CLOSE", "["): r"] \rbrack",
    ("OPEN", "{"): r"\{ \lbrace",
    ("CLOSE", "{"): r"\} \rbrace",
    ("OPEN", "⟨"): r"\langle \lang ⟨ 〈",
    ("CLOSE", "⟨"): r"\rangle \rang ⟩ 〉",
    ("BAR", ""): r"| ∣ \vert \mid \arrowvert",
    ("BAR", "left"): r"\lvert",
    ("BAR", "right"): r"\rvert",
    ("NORM", ""): r"\| ‖ ∥ \Vert \parallel \Arrowvert",
    ("NORM", "left"): r"\lVert",
    ("NORM", "right"): r"\rVert",
    ("RELATION", "="): r"= == ＝ =: ≕ ≟ ≡ \equiv \eqqcolon \eqcolon",
    ("RELATION", ":="): r":= ≔ ≜ ≝ \coloneqq \coloneq \triangleq \doteq \defeq \eqdef",
    ("RELATION", "←"): r"← \leftarrow \gets \longleftarrow",
    ("RELATION", "≈"): r"≈ ≃ ≅ ~= \approx \simeq \cong \approxeq \thickapprox",
    ("RELATION", "∝"): r"∝ \propto \varpropto",
    ("RELATION", "≠"): r"≠ != \ne \neq",
    ("RELATION", "<"): r"< ≪ \lt \ll",
    ("RELATION", ">"): r"> ≫ \gt \gg",
    ("RELATION", "≤"): r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq",
    ("RELATION", "≥"): r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
    ("RELATION", "≺"): r"≺ \prec",
    ("RELATION", "≻"): r"≻ \succ",
    ("RELATION", "⪯"): r"⪯ ≼ \preceq \preccurlyeq",
    ("RELATION", "⪰"): r"⪰ ≽ \succeq \succcurlyeq",
    ("RELATION", "∈"): r"∈ ∊ \in \isin",
    ("RELATION", "∼"): r"∼ \sim \thicksim \backsim",
    ("RELATION", "→"): r"→ ⟶ -> --> \to \rightarrow \longrightarrow \rarr \ra",
    ("MARK", "↓"): r"↓ ↘ \downarrow \searrow",
    ("MARK", "↑"): r"↑ ↗ \uparrow \nearrow",
    ("ARROW", "⇒"): r"⇒ ⟹ => ==> ∴ \Rightarrow \Longrightarrow \implies \therefore \leadsto \rArr",
    ("ARROW", "⇔"): r"""⇔ ⟺ ↔ <=> <==> \Leftrightarrow \Longleftrightarrow \iff \leftrightarrow
                        \longleftrightarrow""",
    ("ARROW", ""): r"⇐ ⟸ \Leftarrow \Longleftarrow \impliedby",
    ("WORDS", "because"): r"∵ \because",
    ("WORDS", "for all"): r"∀ \forall",
    ("WORDS", "there exists"): r"∃ \exists",
    ("WORDS", "and"): r"∧ \land \wedge \&",
    ("WORDS", "or"): r"∨ \lor \vee",
    ("WORDS", "s.t."): "s.t. s.t S.T.",
    ("WORDS", "i.e."): "i.e.",
    ("ROW", ""): r"\\ \cr \newline \tabularnewline",
    ("CELL", ""): "&",
    ("GAP", ""): r"\quad \qquad \hfill",
    ("BIG", "sum"): r"∑ \sum",
    ("BIG", "prod"): r"∏ \prod",
    ("BIG", "nabla"): r"∇ ▽ \nabla \triangledown \bigtriangledown",
    ("PARTIAL", "partial"): r"∂ \partial",
    ("OPERATOR", "sqrt"): "√",
    ("SPACE", ""): r"\Re ℜ \R \RR \reals \Reals \real \Real \bbR",
    ("OPERATOR", "E"): r"\E \EE \bbE \Ex \expect \Expect",
    ("LETTER", "Pr"): r"\Pr",
    ("LETTER", r"\Delta"): r"∆ \triangle",
    ("BEGIN_GROUP", ""): "{",
    ("END_GROUP", ""): "}",
    ("SCRIPT", "SUP"): r"^ ** ˆ \sp",
    ("SCRIPT", "SUB"): r"_ \sb",
})  # fmt: skip

OPERATOR_WORDS = _table({
    ("OPERATOR", "tr"): "tr Tr TR trace Trace",
    ("OPERATOR", "det"): "det Det",
    ("OPERATOR", "rank"): "rank Rank",
    ("OPERATOR", "diag"): "diag Diag",
    ("OPERATOR", "exp"): "exp Exp",
    ("OPERATOR", "log"): "log ln Log",
    ("OPERATOR", "sin"): "sin",
    ("OPERATOR", "cos"): "cos",
    ("OPERATOR", "tanh"): "tanh",
    ("OPERATOR", "sign"): "sign sgn",
    ("OPERATOR", "Var"): "Var var VAR Variance variance",
    ("OPERATOR", "Cov"): "Cov cov COV",
    ("OPERATOR", "Bias"): "Bias bias",
    ("OPERATOR", "Normal"): "Normal MVN",
    ("OPERATOR", "pinv"): "pinv",
    ("OPERATOR", "inv"): "inv inverse",
    ("OPERATOR", "transpose"): "transpose",
    ("OPERATOR", "sqrt"): "sqrt",
    ("OPERATOR", "norm"): "norm",
    ("OPERATOR", "abs"): "abs",
    ("BIG", "sum"): "sum Sum",
    ("BIG", "prod"): "prod",
    ("BIG", "nabla"): "nabla grad",
    ("BIG", "lim"): "lim",
    ("OPTIMUM", "min"): "min Min minimize minimise Minimize Minimise MINIMIZE MINIMISE",
    ("OPTIMUM", "max"): "max Max maximize maximise Maximize Maximise MAXIMIZE MAXIMISE",
    ("OPTIMUM", "argmin"): "argmin Argmin argMin ArgMin",
    ("OPTIMUM", "argmax"): "argmax Argmax argMax ArgMax",
    ("ARG", "arg"): "arg Arg",
})  # fmt: skip

_NAMES = """RSS PRSS MSE SSE SSR SST ESS TSS RMSE MSPE EPE PRESS GCV LOOCV AIC BIC VIF NLL SNR Loss
    loss Cost cost Risk risk Err err Error error Obj obj df dof edf"""
_PROSE = """where and for all if with when then let Let since Since so So thus Thus hence subject to
    that is the or not are iff we We"""

WORDS: dict[str, Meaning] = {
    **OPERATOR_WORDS,
    **{name: ("LETTER", name) for name in _NAMES.split()},
    **{word: ("WORDS", word) for word in _PROSE.split()},
    **_table({("LETTER", "const"): "const Const constant Constant constants cst cste cte"}),
    **{name[1:]: ("LETTER", name) for name in LETTERS if name != r"\xi"},
    **_table({("LETTER", r"\lambda"): "lam lamda lmbda", ("LETTER", r"\epsilon"): "eps"}),
    **_table({("TIMES", "times"): "times", ("SIGN", "+"): "plus", ("SIGN", "-"): "minus"}),
    **_table({("LETTER", r"\infty"): "inf infinity", ("LETTER", "I"): "Id"}),
}
"""Runs of letters that are one word, and not a product."""

_TYPED_ONLY = ("sqrt", "norm", "abs", "inv", "inverse", "transpose")

SPELLINGS: dict[str, Meaning] = {
    **{"\\" + word: meaning for word, meaning in OPERATOR_WORDS.items() if word not in _TYPED_ONLY},
    **{"\\" + word: WORDS[word] for word in ("RSS", "MSE", "df", "const", "eps", "Id")},
    **{name: ("LETTER", name) for name in LETTERS},
    **{character: ("LETTER", name) for name, character in LETTERS.items()},
    **{r"\up" + name[1:]: ("LETTER", name) for name in LETTERS},
    **{r"\var" + name[1:]: ("LETTER", name) for name in LETTERS if name[1].isupper()},
    **_table({("OPTIMUM", "min"): r"\inf", ("OPTIMUM", "max"): r"\sup"}),
    **_MARKS,
}

SHORTHANDS = {
    **{rf"\bf{letter}": (letter, "bold") for letter in ascii_letters},
    **{rf"\b{letter}": (letter, "bold") for letter in ascii_uppercase + "uvwxyz"},
    **{rf"\b{name[1:]}": (name, "bold") for name in LETTERS if name != r"\eta"},
    **{rf"\{c}{letter}": (letter, "mathcal") for letter in ascii_uppercase for c in ("c", "cal")},
    r"\bzero": ("0", "bold"),
    r"\bone": ("1", "bold"),
}
"""Macros so usual that they are read even where the preamble is missing."""

LABEL_WORDS = frozenset(
    """ridge ols ls lse map mle ml reg emp opt new old train test val true init prior post hat tilde
    bar star min max rr lasso aug pred gls wls cv loo""".split()  # noqa: SIM905
)
"""Words that label a symbol even without braces, in any letter case: `beta_ridge`."""

UNPRINTED = frozenset(
    r"""\, \; \: \! \> \/ \- \thinspace \medspace \thickspace \negthinspace \enspace \enskip \space
    \displaystyle \textstyle \scriptstyle \scriptscriptstyle \limits \nolimits \nonumber \notag
    \tiny \scriptsize \footnotesize \small \normalsize \large \Large \LARGE \huge \Huge \hline
    \big \Big \bigg \Bigg \bigm \Bigm \biggm \Biggm \middle \strut \mathstrut \allowbreak \relax
    \protect \displaybreak \qed \qedhere \square \blacksquare \Box \checkmark \pause \xspace
    \boldmath \unboldmath \nobreak \noindent \centering \hdashline \smallskip \medskip \bigskip
    \nn \non \vcentcolon ∎ □ ■ ✓ $""".split()  # noqa: SIM905
)
"""Spacing, sizing and ornaments: nothing that bears on the meaning."""

FONTS = {
    spelling: font
    for font, row in {
        "bold": r"""\mathbf \boldsymbol \bm \pmb \bold \mathbfit \symbf \symbfit \boldface
                    \mathbold \vect \mat \matr \mb \bs \bb \bvec""",
        "arrow": r"\vec \overrightarrow \underline \underbar",
        "roman": r"\mathrm \mathsf \mathtt \mathup \mathit \operatorname \operatornamewithlimits",
        "plain": r"\mathnormal",
        "mathcal": r"\mathcal \mathscr \mathfrak \EuScript",
        "mathbb": r"\mathbb \Bbb \mathds \mathbbm",
    }.items()
    for spelling in row.split()
}

FONT_SWITCHES = {
    r"\bf": "bold", r"\bfseries": "bold", r"\rm": "roman", r"\sf": "roman", r"\tt": "roman",
    r"\it": "plain", r"\cal": "mathcal",
}  # fmt: skip

TEXT_FONTS = {
    r"\text": "roman", r"\textrm": "roman", r"\textnormal": "roman", r"\textup": "roman",
    r"\textsf": "roman", r"\texttt": "roman", r"\textsc": "roman", r"\textit": "roman",
    r"\emph": "roman", r"\mbox": "roman", r"\hbox": "roman", r"\textbf": "bold",
    r"\intertext": "between", r"\shortintertext": "between",
}  # fmt: skip

ACCENTS = {
    r"\hat": "hat", r"\widehat": "hat", r"\Hat": "hat", "\u0302": "hat",
    r"\tilde": "tilde", r"\widetilde": "tilde", r"\Tilde": "tilde", "\u0303": "tilde",
    r"\bar": "bar", r"\overline": "bar", r"\Bar": "bar", "\u0304": "bar", "\u0305": "bar",
    r"\dot": "dot", "\u0307": "dot",
    r"\check": "check", r"\widecheck": "check", "\u030c": "check",
}  # fmt: skip
